/* Emitting callers and bodies. A caller's outgoing arguments lie at the bottom of its frame, over
 * slots that it does not use. */
#include "dispatch/matrix/programs.h"

#define RECORD_SLOT 0
#define SPILL_SLOT 1
#define JUNK_KEY UINT64_C(0x6a756e6b6a756e6b)

#define FIELD(name) ((int32_t)offsetof(call_record, name))
#define ELEMENT(name, index) (FIELD(name) + 8 * (int32_t)(index))

typedef struct root_list {
    roost_root roots[MOST_PRESERVED + ARGUMENT_COUNT];
    size_t count;
} root_list;

uint32_t stack_bytes(void)
{
    return (uint32_t)roost_argument_place(ARGUMENT_COUNT).offset;
}

bool preserves_reference(size_t index)
{
    return index < convention.general_preserved_count && index % 3 != 1;
}

static void begin_leaf(roost_builder *builder, const char *name)
{
    roost_builder_begin_function(builder, ROOST_OPTIONS(roost_code_info, .name = name));
    add_rule(builder, ROOST_FRAME_ENTRY, 0, 0, 0);
}

/* Stores the arguments and the key, and adds one to a field. Only the scratch register changes. */
static void emit_report(roost_builder *builder, int32_t counter)
{
    const uint16_t record = convention.arguments[RECORD_ARGUMENT];
    for (uint32_t i = 0; i < ARGUMENT_COUNT; i++) {
        const roost_place place = roost_argument_place(i);
        uint16_t holder = place.reg;
        if (place.kind == ROOST_PLACE_FRAME) {
            holder = contract.scratch;
            emit_load(builder, holder, machine.stack_pointer, machine.call_pushes + place.offset);
        }
        emit_store(builder, holder, record, ELEMENT(seen, i));
    }
    emit_store(builder, contract.static_chain, record, FIELD(key));
    emit_load(builder, contract.scratch, record, counter);
    emit_sum(builder, contract.scratch, contract.scratch, 1);
    emit_store(builder, contract.scratch, record, counter);
}

void install_bodies(scene *self, uintptr_t epilogue)
{
    roost_builder *builder = self->test->builder;
    roost_builder_reset(builder);
    for (size_t i = 0; i < ANSWER_COUNT; i++) {
        begin_leaf(builder, "body");
        emit_report(builder, FIELD(arrivals));
        if (epilogue) {
            emit_set(builder, contract.scratch, epilogue);
            emit_jump_scratch(builder);
        } else {
            emit_return_number(builder, (uint32_t)result_of_run(i));
        }
    }
    begin_leaf(builder, "fallback");
    emit_report(builder, FIELD(fallbacks));
    if (self->kind->purpose == TO_CHECK_CLASS) {
        emit_return(builder);
    } else {
        emit_return_number(builder, FALLBACK_RESULT);
    }
    commit(self->test);
    for (uint32_t i = 0; i < ANSWER_COUNT; i++) {
        self->bodies[i] = roost_builder_function(builder, i).address;
    }
    self->fallback = roost_builder_function(builder, ANSWER_COUNT).address;
}

static void add_root(root_list *list, roost_place place)
{
    list->roots[list->count++] = (roost_root){.place = place};
}

static root_list preserved_roots(void)
{
    root_list list = {0};
    for (size_t i = 0; i < convention.preserved_count; i++) {
        if (preserves_reference(i)) {
            add_root(&list, (roost_place){ROOST_PLACE_REGISTER, convention.preserved[i], 0});
        }
    }
    return list;
}

/* Across a stub that has no callee, the arguments are still the caller's own. */
static root_list roots_with_arguments(const scene *self)
{
    root_list list = preserved_roots();
    for (uint32_t i = 0; i < ARGUMENT_COUNT; i++) {
        roost_place place = roost_argument_place(i);
        if (place.kind == ROOST_PLACE_FRAME) {
            place = (roost_place){ROOST_PLACE_SLOT, machine.stack_pointer, place.offset};
        } else if (self->kind->purpose == TO_FETCH_SLOT && place.reg == convention.results[0]) {
            place = slot_place(self->shape, SPILL_SLOT, true);
        }
        if (REFERENCE_ARGUMENTS >> i & 1) {
            add_root(&list, place);
        }
    }
    return list;
}

/* Gives the label of the return address. */
static roost_label add_safepoint(roost_builder *builder, root_list list)
{
    roost_builder_safepoint(builder, roost_builder_here(builder), list.roots, list.count);
    return label_here(builder);
}

static procedure begin_caller(const scene *self, uint64_t key)
{
    roost_builder *builder = self->test->builder;
    roost_builder_reset(builder);
    const procedure caller = begin_procedure(builder, "caller", self->shape, ALL_PRESERVED);
    const uint16_t record = contract.scratch;
    emit_sum(builder, record, convention.arguments[0], 0);
    emit_store_slot(&caller, record, RECORD_SLOT);
    for (size_t i = 0; i < convention.preserved_count; i++) {
        emit_load(builder, convention.preserved[i], record, ELEMENT(before, i));
    }
    for (uint32_t i = 0; i <= ARGUMENT_COUNT; i++) {
        const roost_place place = roost_argument_place(i);
        if (place.kind == ROOST_PLACE_FRAME) {
            emit_load(builder, contract.static_chain, record, ELEMENT(given, i));
            emit_store(builder, contract.static_chain, machine.stack_pointer, place.offset);
        } else {
            emit_load(builder, place.reg, record, ELEMENT(given, i));
        }
    }
    emit_set(builder, contract.static_chain, key);
    return caller;
}

static void emit_store_result(const procedure *caller, int32_t field)
{
    emit_load_slot(caller, contract.scratch, RECORD_SLOT);
    emit_store(caller->builder, convention.results[0], contract.scratch, field);
}

static void emit_exit(const procedure *caller)
{
    emit_load_slot(caller, contract.scratch, RECORD_SLOT);
    for (size_t i = 0; i < convention.preserved_count; i++) {
        emit_store(caller->builder, convention.preserved[i], contract.scratch, ELEMENT(after, i));
    }
    emit_epilogue(caller);
}

static void emit_direct_call(const scene *self)
{
    emit_plain_call(self->test->builder, roost_to_address(self->bodies[0]));
    add_safepoint(self->test->builder, preserved_roots());
}

static void emit_lazy_call(const scene *self, uint32_t flags)
{
    if (self->kind->emit) {
        self->kind->emit(self, flags);
    } else {
        roost_builder_call_address(self->test->builder, self->stub, flags);
    }
}

/* These three give the label of the lazy call's return address. */

static roost_label emit_call_for_result(const scene *self, const procedure *caller,
                                        roost_label tail_caller)
{
    if (self->is_tail_call) {
        emit_plain_call(caller->builder, roost_to_label(tail_caller));
    } else {
        emit_lazy_call(self, 0);
    }
    const roost_label back = add_safepoint(caller->builder, preserved_roots());
    emit_store_result(caller, FIELD(result));
    return back;
}

static roost_label emit_class_check(const scene *self, const procedure *caller)
{
    roost_builder *builder = caller->builder;
    emit_lazy_call(self, 0);
    const roost_label back = add_safepoint(builder, roots_with_arguments(self));
    emit_set(builder, contract.scratch, (uintptr_t)&self->static_field);
    emit_load(builder, contract.scratch, contract.scratch, 0);
    emit_store(builder, contract.scratch, convention.arguments[RECORD_ARGUMENT], FIELD(result));
    emit_direct_call(self);
    return back;
}

static roost_label emit_slot_fetch(const scene *self, const procedure *caller)
{
    emit_store_slot(caller, convention.results[0], SPILL_SLOT);
    emit_lazy_call(self, 0);
    const roost_label back = add_safepoint(caller->builder, roots_with_arguments(self));
    emit_store_result(caller, FIELD(result));
    emit_load_slot(caller, convention.results[0], SPILL_SLOT);
    emit_direct_call(self);
    return back;
}

/* Catches whatever is thrown between `start` and here. */
static void emit_handler(const procedure *caller, roost_position start)
{
    const roost_position handler = roost_builder_here(caller->builder);
    const roost_range guarded = {start, handler.offset - start.offset};
    roost_builder_clause(caller->builder, ROOST_OPTIONS(roost_clause, .ranges = &guarded,
                                                        .range_count = 1, .handler = handler));
    emit_store_result(caller, FIELD(caught));
    emit_exit(caller);
}

static uintptr_t commit_to_scene(const scene *self)
{
    roost_handle handle;
    assert_ok(roost_builder_commit(self->test->builder, self->domain, &handle));
    return handle.address;
}

void install_caller(scene *self)
{
    const call_purpose purpose = self->kind->purpose;
    const procedure caller = begin_caller(self, self->kind->supplies_key ? JUNK_KEY : self->key);
    roost_builder *builder = caller.builder;
    const roost_label tail_caller = roost_builder_new_label(builder);
    const roost_position start = roost_builder_here(builder);
    const roost_label back = purpose == TO_CALL ? emit_call_for_result(self, &caller, tail_caller)
                             : purpose == TO_CHECK_CLASS ? emit_class_check(self, &caller)
                                                         : emit_slot_fetch(self, &caller);
    emit_exit(&caller);
    emit_handler(&caller, start);
    if (self->is_tail_call) {
        begin_leaf(builder, "tail caller");
        roost_builder_bind_label(builder, tail_caller);
        emit_lazy_call(self, ROOST_SITE_TAIL);
    }
    self->caller = commit_to_scene(self);
    self->return_address = roost_builder_address(builder, back);
}

uintptr_t install_direct_caller(const scene *self)
{
    const procedure caller = begin_caller(self, self->key);
    emit_direct_call(self);
    emit_exit(&caller);
    return commit_to_scene(self);
}
