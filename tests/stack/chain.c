/* Planning, emitting and running chains. */
#include "stack/chain.h"

#include "support/entries.h"

#include <stdio.h>

#define EXCEPTION_SLOT DATA_SLOTS
#define SECOND_SLOT (DATA_SLOTS + 1)

roost_stack *new_stack(roost_runtime *runtime, roost_window bounds)
{
    roost_stack *stack = NULL;
    ensure(roost_stack_create(runtime, ROOST_OPTIONS(roost_stack_options, .bounds = bounds),
                              &stack) == ROOST_OK);
    return stack;
}

roost_stack *own_stack(const fixture *test)
{
    return new_stack(test->runtime, (roost_window){0});
}

void plan_chain(chain *self, fixture *test, roost_stack *stack, size_t length, size_t routes,
                chain_hook *leaf)
{
    *self = (chain){.test = test, .stack = stack, .length = length, .leaf = leaf};
    for (size_t i = 0; i < length; i++) {
        chain_link *link = &self->links[i];
        link->owner = self;
        link->shape = (frame_shape)random_below(&test->random, SHAPE_COUNT);
        link->route = (route)random_below(&test->random, routes);
        link->saves = i == 0 ? ALL_PRESERVED : random_half(&test->random);
        random_fill(&test->random, link->before, sizeof link->before);
        snprintf(link->name, sizeof link->name, "link%u", (unsigned)i);
    }
}

chain_link *last_link(chain *self)
{
    return &self->links[self->length - 1];
}

link_clause *add_clause(chain_link *link, roost_clause_kind kind, uintptr_t type)
{
    const size_t number = (size_t)(link - link->owner->links) * MOST_CLAUSES + link->clause_count;
    link_clause *clause = &link->clauses[link->clause_count++];
    *clause =
        (link_clause){.kind = kind, .type = type, .selector = (uint32_t)number + 1, .link = link};
    return clause;
}

bool owns_variable(const chain_link *link, size_t variable)
{
    return variable < DATA_SLOTS || (variable - DATA_SLOTS < convention.preserved_count &&
                                     (link->saves >> (variable - DATA_SLOTS) & 1));
}

static uint64_t go_on(void *argument)
{
    chain_link *link = argument;
    chain *self = link->owner;
    volatile uint64_t result = 0; /* so that the frame stays */
    if (link == last_link(self)) {
        result = self->leaf(self);
    } else if (link->route >= ROUTE_PLAIN) {
        result = call(link[1].handle.address, 0);
    } else {
        uint64_t value;
        if (roost_call(self->stack, link[1].handle.address, NULL, 0, &value) != ROOST_OK) {
            roost_throw(self->stack, value);
            abort_with("an exception cannot be thrown again\n");
        }
        result = value;
    }
    return result;
}

typedef struct sorted_call {
    chain_link *link;
    uint64_t *result;
} sorted_call;

/* Sanitizers compare more often than qsort does. */
static int compare_and_go_on(const void *a, const void *b)
{
    (void)b;
    sorted_call *pending = *(sorted_call *const *)a;
    chain_link *link = pending->link;
    if (link) {
        pending->link = NULL;
        *pending->result = go_on(link);
    }
    return 0;
}

static uint64_t go_on_through_qsort(chain_link *link)
{
    uint64_t result = 0;
    sorted_call pending = {link, &result};
    void *items[] = {&pending, &pending};
    qsort(items, LENGTH_OF(items), sizeof items[0], compare_and_go_on);
    return result;
}

/* Sets the arguments of a link's call, and gives its target. */
static roost_target emit_route(roost_builder *builder, chain_link *link)
{
    chain *self = link->owner;
    const uint16_t *arguments = convention.arguments;
    if (link->route <= ROUTE_ENTRY) {
        const uintptr_t next =
            link == last_link(self) ? (uintptr_t)self->leaf : link[1].handle.address;
        emit_set(builder, arguments[0], (uintptr_t)self);
        return link->route == ROUTE_ENTRY ? roost_to_entry(new_entry_to(self->test->root, next))
                                          : roost_to_address(next);
    }
    if (link->route == ROUTE_CALL || link->route >= ROUTE_PLAIN) {
        emit_set(builder, arguments[0], (uintptr_t)link);
        return roost_to_runtime(link->route == ROUTE_QSORT ? (uintptr_t)go_on_through_qsort
                                                           : (uintptr_t)go_on);
    }
    emit_set(builder, arguments[0], (uintptr_t)self->stack);
    emit_set(builder, arguments[1],
             link->route == ROUTE_BARE ? (uintptr_t)call_barely : (uintptr_t)go_on);
    emit_set(builder, arguments[2], (uintptr_t)link);
    emit_set(builder, arguments[3], (uintptr_t)go_on);
    return roost_to_runtime(link->route == ROUTE_NATIVE ? (uintptr_t)roost_call_native
                                                        : (uintptr_t)roost_call_runtime);
}

static void emit_write_sp(roost_builder *builder, uintptr_t *address)
{
    emit_sum(builder, convention.scratch[1], machine.stack_pointer, 0);
    emit_write(builder, convention.scratch[1], address);
}

static void emit_variables(const procedure *code, const chain_link *link)
{
    for (size_t i = 0; i < VARIABLE_COUNT; i++) {
        if (i < DATA_SLOTS) {
            emit_read(code->builder, convention.scratch[1], &link->before[i]);
            emit_store_slot(code, convention.scratch[1], i);
        } else if (owns_variable(link, i)) {
            emit_read(code->builder, convention.preserved[i - DATA_SLOTS], &link->before[i]);
        }
    }
}

/* Returns what is in the exception's slot. */
static void emit_ending(const procedure *code, chain_link *link)
{
    for (size_t i = 0; i < DATA_SLOTS + convention.preserved_count; i++) {
        if (i < DATA_SLOTS) {
            emit_load_slot(code, convention.scratch[1], i);
        }
        emit_write(code->builder,
                   i < DATA_SLOTS ? convention.scratch[1] : convention.preserved[i - DATA_SLOTS],
                   &link->after[i]);
    }
    emit_load_slot(code, convention.results[0], EXCEPTION_SLOT);
    emit_epilogue(code);
}

static void emit_pause(const procedure *code, const chain_link *link)
{
    if (link->owner->pause) {
        emit_set(code->builder, convention.arguments[0], (uintptr_t)link->owner);
        emit_safe_call(code, (uintptr_t)link->owner->pause, link->roots, link->root_count);
    }
}

static roost_range range_since(const roost_builder *builder, roost_position start)
{
    return (roost_range){start, roost_builder_here(builder).offset - start.offset};
}

static void emit_call_with_exception(const procedure *code, const chain_link *link,
                                     uintptr_t function, const void *first)
{
    roost_root roots[MOST_LINK_ROOTS + 1] = {
        {.place = slot_place(link->shape, EXCEPTION_SLOT, true)}};
    memcpy(roots + 1, link->roots, sizeof link->roots);
    emit_set(code->builder, convention.arguments[0], (uintptr_t)first);
    emit_load_slot(code, convention.arguments[1], EXCEPTION_SLOT);
    emit_load_slot(code, convention.arguments[2], SECOND_SLOT);
    emit_safe_call(code, function, roots, link->root_count + 1);
}

static void emit_handler(const procedure *code, const link_clause *clause)
{
    chain_link *link = clause->link;
    emit_store_slot(code, convention.results[0], EXCEPTION_SLOT);
    emit_store_slot(code, convention.results[1], SECOND_SLOT);
    emit_write_sp(code->builder, &link->handler_sp);
    if (link->owner->handler) {
        emit_call_with_exception(code, link, (uintptr_t)link->owner->handler, clause);
    }
    if (clause->throws || clause->kind >= ROOST_CLAUSE_FINALLY) {
        emit_call_with_exception(code, link,
                                 clause->throws ? (uintptr_t)roost_throw : (uintptr_t)roost_resume,
                                 link->owner->stack);
        emit_illegal(code->builder);
    } else {
        emit_ending(code, link);
    }
}

static roost_position emit_filter(roost_builder *builder, const link_clause *clause)
{
    roost_builder_select(builder, ROOST_SECTION_INSTRUCTIONS);
    roost_builder_align(builder, ROOST_GRANULE);
    const roost_position start = roost_builder_here(builder);
    const procedure code = begin_procedure(builder, "filter", SHAPE_STANDARD, 0);
    emit_set(builder, convention.arguments[3], (uintptr_t)clause);
    emit_safe_call(&code, (uintptr_t)clause->link->owner->filter, NULL, 0);
    emit_epilogue(&code);
    return start;
}

/* `around` is what precedes the call, the call, and what follows it. Each clause also guards the
 * handlers of those within it. */
static void emit_clauses(const procedure *code, const chain_link *link, const roost_range *around)
{
    roost_position handlers[MOST_CLAUSES];
    if (link->cold_handlers) {
        begin_cold_part(code);
    }
    for (size_t i = 0; i < link->clause_count; i++) {
        handlers[i] = roost_builder_here(code->builder);
        emit_handler(code, &link->clauses[i]);
    }
    for (size_t i = 0; i < link->clause_count; i++) {
        const link_clause *clause = &link->clauses[i];
        roost_range ranges[4] = {around[0], around[1]};
        size_t count = i < link->holes ? 1 : 2;
        ranges[count++] = around[2];
        if (i != 0) {
            ranges[count++] = (roost_range){handlers[0], handlers[i].offset - handlers[0].offset};
        }
        const roost_position filter = clause->kind == ROOST_CLAUSE_FILTER
                                          ? emit_filter(code->builder, clause)
                                          : (roost_position){0};
        roost_builder_clause(code->builder,
                             ROOST_OPTIONS(roost_clause, .kind = clause->kind,
                                           .selector = clause->selector, .ranges = ranges,
                                           .range_count = count, .handler = handlers[i],
                                           .filter = filter, .type = clause->type));
    }
}

static void install_link(fixture *test, chain_link *link)
{
    roost_builder *builder = test->builder;
    roost_builder_reset(builder);
    const procedure code = begin_procedure(builder, link->name, link->shape, link->saves);
    emit_variables(&code, link);
    emit_pause(&code, link);

    roost_range around[3] = {{roost_builder_here(builder), 0}};
    emit_push_arguments(&code);
    emit_write_sp(builder, &link->sp);
    const roost_target target = emit_route(builder, link);
    around[0] = range_since(builder, around[0].start);
    around[1].start = roost_builder_here(builder);
    emit_plain_call(builder, target);
    const roost_label returned = label_here(builder);
    if (!link->unmapped) {
        roost_builder_safepoint(builder, roost_builder_here(builder), link->roots,
                                link->fault_kind ? 0 : link->root_count);
    }
    if (link->fault_kind != 0) {
        roost_builder_fault_site(builder, roost_builder_here(builder), link->fault_kind,
                                 link->roots, link->root_count);
        emit_load(builder, convention.results[0], convention.results[0], 0);
    }
    around[1] = range_since(builder, around[1].start);
    around[2].start = roost_builder_here(builder);
    emit_pop_arguments(&code);
    emit_store_slot(&code, convention.results[0], EXCEPTION_SLOT);
    around[2] = range_since(builder, around[2].start);

    emit_pause(&code, link);
    emit_ending(&code, link);
    if (link->clause_count != 0) {
        emit_clauses(&code, link, around);
    }
    link->handle = commit(test);
    link->return_address = roost_builder_address(builder, returned);
}

void install_chain(chain *self)
{
    for (size_t i = self->length; i-- > 0;) {
        install_link(self->test, &self->links[i]);
    }
    roost_builder_reset(self->test->builder);
}

roost_status try_chain(chain *self, uint64_t *result)
{
    return roost_call(self->stack, self->links[0].handle.address, NULL, 0, result);
}

uint64_t run_chain(chain *self)
{
    uint64_t result = 0;
    ensure(try_chain(self, &result) == ROOST_OK);
    return result;
}
