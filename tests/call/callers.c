/* Emitting callers and callees. */
#include "call/callers.h"

#define HELD_SLOT 0
#define OUTGOING_BYTES 64 /* room for the arguments that no register takes */

uint64_t recorded[MOST_WORDS];
size_t recorded_calls;

static void emit_arguments(const procedure *frame, caller *self)
{
    roost_builder *builder = frame->builder;
    const uint16_t sp = machine.stack_pointer;
    const uint16_t spare = convention.scratch[1];
    emit_read(builder, spare, &self->held);
    emit_store_slot(frame, spare, HELD_SLOT);
    emit_sum(builder, sp, sp, -OUTGOING_BYTES);
    emit_sum(builder, spare, sp, 0);
    emit_write(builder, spare, &self->sp_before);
    for (uint32_t i = 0; i < MOST_WORDS; i++) {
        const roost_place place = roost_argument_place(i);
        if (place.kind == ROOST_PLACE_REGISTER) {
            emit_read(builder, place.reg, &self->arguments[i]);
        } else {
            emit_read(builder, spare, &self->arguments[i]);
            emit_store(builder, spare, sp, place.offset);
        }
    }
    emit_read(builder, convention.preserved[0], &self->pinned);
    emit_read(builder, contract.static_chain, &self->chain);
}

static void emit_departure(const procedure *frame, caller *self)
{
    const uint16_t spare = convention.scratch[1];
    emit_sum(frame->builder, spare, machine.stack_pointer, 0);
    emit_write(frame->builder, spare, &self->sp_after);
    emit_write(frame->builder, convention.preserved[0], &self->pinned);
    emit_load_slot(frame, spare, HELD_SLOT);
    emit_write(frame->builder, spare, &self->held);
    emit_epilogue(frame);
}

static void emit_handler(const procedure *frame, caller *self, roost_position from,
                         roost_position to)
{
    const roost_range guarded = {from, to.offset - from.offset};
    roost_builder_clause(frame->builder,
                         ROOST_OPTIONS(roost_clause, .ranges = &guarded, .range_count = 1,
                                       .handler = roost_builder_here(frame->builder)));
    emit_write(frame->builder, convention.results[0], &self->caught);
    emit_departure(frame, self);
}

static void compile(caller *self, uintptr_t target, const roost_entry *site)
{
    roost_builder *builder = client.test->builder;
    roost_builder_reset(builder);
    const procedure frame = begin_procedure(builder, "caller", SHAPE_STANDARD, 1);
    emit_arguments(&frame, self);

    const roost_position start = roost_builder_here(builder);
    if (site) {
        roost_builder_call(builder, site, 0);
    } else {
        emit_plain_call(builder, roost_to_address(target));
    }
    const roost_position end = roost_builder_here(builder);
    const roost_label returned = label_here(builder);
    const roost_root held = {.place = slot_place(SHAPE_STANDARD, HELD_SLOT, true)};
    roost_builder_safepoint(builder, end, &held, 1);

    emit_write(builder, convention.results[0], &self->results[0]);
    emit_write(builder, convention.results[1], &self->results[1]);
    emit_departure(&frame, self);
    if (self->catches) {
        emit_handler(&frame, self, start, end);
    }
    self->code = commit(client.test);
    self->return_address = roost_builder_address(builder, returned);
    roost_builder_reset(builder);
}

void compile_caller(caller *self, uintptr_t target)
{
    compile(self, target, NULL);
}

void compile_site_caller(caller *self, const roost_entry *entry)
{
    compile(self, 0, entry);
}

uint64_t run_caller(const caller *self)
{
    uint64_t result = 0;
    assert_ok(roost_call(client.stack, self->code.address, NULL, 0, &result));
    return result;
}

uint64_t exception_from(const caller *self)
{
    uint64_t exception = 0;
    assert_status(roost_call(client.stack, self->code.address, NULL, 0, &exception),
                  ROOST_ERROR_THROWN);
    return exception;
}

uint64_t call_from(caller *self, uintptr_t target)
{
    compile_caller(self, target);
    return run_caller(self);
}

caller random_caller(void)
{
    caller self = {0};
    for (size_t i = 0; i < MOST_WORDS; i++) {
        self.arguments[i] = random_word(&client.test->random) << 8 | (2 * i + 1);
    }
    return self;
}

uint32_t stack_size_of(size_t words)
{
    const size_t spilled =
        words > contract.register_arguments ? words - contract.register_arguments : 0;
    return (uint32_t)(spilled * sizeof(uint64_t));
}

static uint64_t record(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f,
                       uint64_t g, uint64_t h, uint64_t i, uint64_t j, uint64_t k, uint64_t l,
                       uint64_t m, uint64_t n)
{
    const uint64_t words[MOST_WORDS] = {a, b, c, d, e, f, g, h, i, j, k, l, m, n};
    memcpy(recorded, words, sizeof words);
    return ++recorded_calls;
}

uintptr_t recording_callee(void)
{
    memset(recorded, 0, sizeof recorded);
    recorded_calls = 0;
    return (uintptr_t)record;
}

uintptr_t finish_function(void)
{
    const uintptr_t address = commit(client.test).address;
    roost_builder_reset(client.test->builder);
    return address;
}

uintptr_t install_reader_of(uint16_t reg)
{
    emit_sum(client.test->builder, convention.results[0], reg, 0);
    emit_return(client.test->builder);
    return finish_function();
}

uintptr_t install_popper(uint32_t value, int32_t popped)
{
    roost_builder *builder = client.test->builder;
    const uint16_t sp = machine.stack_pointer;
    if (machine.call_pushes != 0) {
        emit_load(builder, convention.scratch[0], sp, 0);
        emit_store(builder, convention.scratch[0], sp, popped);
    }
    emit_sum(builder, sp, sp, popped);
    emit_return_number(builder, value);
    return finish_function();
}

static uintptr_t compile_thrower(uint32_t saves, int32_t added)
{
    roost_builder *builder = client.test->builder;
    const procedure frame = begin_procedure(builder, "thrower", SHAPE_STANDARD, saves);
    emit_sum(builder, convention.preserved[0], convention.preserved[0], added);
    emit_sum(builder, convention.arguments[1], convention.arguments[0], 0);
    emit_set(builder, convention.arguments[0], (uintptr_t)client.stack);
    emit_safe_call(&frame, (uintptr_t)roost_throw, NULL, 0);
    emit_illegal(builder);
    return finish_function();
}

uintptr_t install_thrower(void)
{
    return compile_thrower(ALL_PRESERVED, 1);
}

uintptr_t install_allocating_thrower(int32_t added)
{
    return compile_thrower(0, added);
}

roost_handle install_in(roost_domain *domain, uint32_t value)
{
    roost_handle handle;
    assert_ok(try_install(client.test->builder, domain, value, 0, NULL, &handle));
    roost_builder_reset(client.test->builder);
    return handle;
}

void free_code(roost_handle handle)
{
    assert_ok(roost_code_free(client.test->runtime, handle));
}

roost_code_kind kind_at(uintptr_t pc)
{
    const roost_code_kind kind = roost_code_kind_of(record_at(client.test, pc));
    stop_reading(client.test);
    return kind;
}
