/* Walks of the calling thread's stack: from each kind of start, through each shape of frame and
 * each kind of native code, and to each kind of end. */
#include "stack/walks.h"

#include <sys/auxv.h>

static chain program;

TEST(walk_crosses_every_shape_of_frame_by_every_route)
{
    roost_stack *stack = own_stack(test);
    for (frame_shape shape = 0; shape < SHAPE_COUNT; shape++) {
        for (route way = 0; way < ROUTE_COUNT; way++) {
            plan_chain(&program, test, stack, 3, 1, walk_from_here);
            for (size_t i = 0; i < program.length; i++) {
                program.links[i].shape = shape;
                program.links[i].route = way;
            }
            install_chain(&program);
            assert_int_equal(run_chain(&program), LEAF_RESULT);
        }
    }
}

static void run_random_chains(fixture *test, chain_hook *leaf, route last)
{
    roost_stack *stack = own_stack(test);
    for (size_t round = 0; round < repetitions(100); round++) {
        plan_chain(&program, test, stack, 1 + random_below(&test->random, MOST_LINKS),
                   round % 2 ? ROUTE_COUNT : 1, leaf);
        last_link(&program)->route = last;
        install_chain(&program);
        const size_t requests = test->memory.requests;
        assert_int_equal(run_chain(&program), LEAF_RESULT);
        assert_int_equal(call(program.links[0].handle.address, 0), LEAF_RESULT);
        assert_int_equal(test->memory.requests, requests);
    }
}

TEST(walk_from_here_gives_frames_and_saved_registers_without_allocating)
{
    run_random_chains(test, walk_from_here, ROUTE_DIRECT);
}

TEST(walk_from_the_stack_starts_at_its_latest_transition)
{
    run_random_chains(test, walk_from_stack, ROUTE_RUNTIME);
}

static walk_start start_in_handler;
static volatile uint64_t handler_result;

static void walk_in_handler(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    ensure_whole_walk(&program, start_in_handler, context);
    handler_result = LEAF_RESULT;
}

static uint64_t raise_signal(chain *self)
{
    (void)self;
    handler_result = 0;
    raise(SIGUSR1);
    return handler_result;
}

static void walk_in_handlers(fixture *test, walk_start start, bool on_alternate_stack)
{
    start_in_handler = start;
    install_handler(SIGUSR1, walk_in_handler, on_alternate_stack);
    run_random_chains(test, raise_signal, ROUTE_PLAIN);
    run_random_chains(test, raise_signal, ROUTE_BARE);
    remove_handler(SIGUSR1);
}

TEST(walk_starts_from_a_signal)
{
    walk_in_handlers(test, FROM_SIGNAL, false);
}

TEST(walk_starts_from_a_signal_on_an_alternate_stack)
{
    walk_in_handlers(test, FROM_SIGNAL, true);
}

TEST(walk_from_here_leaves_a_signal_handler)
{
    walk_in_handlers(test, FROM_HERE, false);
}

TEST(walk_from_here_leaves_an_alternate_stack)
{
    walk_in_handlers(test, FROM_HERE, true);
}

static uint64_t count_signatures(chain *self)
{
    uint64_t signatures = 0;
    for (size_t i = 0; i + 1 < self->length; i++) {
        signatures += word_at(self->links[i].sp - 8) != self->links[i].return_address;
    }
    walk_from_here(self);
    return signatures;
}

TEST(walk_passes_through_frames_with_signed_return_addresses)
{
    const unsigned long has_address_keys = 1UL << 30; /* HWCAP_PACA */
    if (!emit_sign_return_address(test->builder) || !(getauxval(AT_HWCAP) & has_address_keys)) {
        skip_because("this processor signs no return addresses");
    }
    plan_chain(&program, test, own_stack(test), MOST_LINKS, 1, count_signatures);
    for (size_t i = 0; i < program.length; i++) {
        program.links[i].shape = SHAPE_SIGNED;
    }
    install_chain(&program);
    assert_int_not_equal(run_chain(&program), 0);
}

static uint64_t overwrite_registers(chain *self)
{
    roost_cursor cursor;
    roost_cursor_from_stack(&cursor, reading(self->test), self->stack);
    for (roost_frame frame; roost_cursor_next(&cursor, &frame);) {
        for (size_t i = 0; i < convention.preserved_count; i++) {
            *roost_cursor_register(&cursor, convention.preserved[i]) = frame.pc + i;
        }
        ensure(!roost_cursor_register(&cursor, ROOST_MAX_REGISTER));
    }
    return 0;
}

TEST(store_to_the_location_of_a_register_reaches_its_frame)
{
    plan_chain(&program, test, own_stack(test), ROUTE_COUNT + 1, 1, overwrite_registers);
    for (size_t i = 0; i < program.length; i++) {
        program.links[i].saves = ALL_PRESERVED;
        program.links[i].route = i < ROUTE_COUNT ? (route)i : ROUTE_RUNTIME;
    }
    install_chain(&program);
    run_chain(&program);
    for (const chain_link *link = program.links; link <= last_link(&program); link++) {
        for (size_t i = 0; i < convention.preserved_count; i++) {
            assert_int_equal(link->after[DATA_SLOTS + i], link->return_address + i);
        }
    }
}

TEST(walk_uses_the_rules_of_new_code_at_a_reused_address)
{
    /* The sizes of these frames differ, and nothing else does. */
    roost_stack *stack = own_stack(test);
    roost_reservation *place;
    assert_ok(roost_reserve(test->root, ROOST_OPTIONS(roost_reservation_options, .code_size = KIB),
                            &place));
    for (size_t round = 0; round < 16; round++) {
        const int32_t extra = 16 * (int32_t)(round + 1);
        roost_builder_reset(test->builder);
        roost_builder_place(test->builder, place, roost_reservation_code(place));
        const procedure code = begin_procedure(test->builder, "resized", SHAPE_POINTERLESS, 0);
        emit_sum(test->builder, machine.stack_pointer, machine.stack_pointer, -extra);
        add_rule(test->builder, ROOST_FRAME_CFA, 0, machine.stack_pointer, FRAME_SIZE + extra);
        emit_plain_call(test->builder, roost_to_runtime((uintptr_t)count_frames));
        emit_sum(test->builder, machine.stack_pointer, machine.stack_pointer, extra);
        emit_epilogue(&code);
        const roost_handle function = commit(test);

        size_t count = 0;
        uint64_t state;
        assert_ok(roost_call(stack, function.address,
                             (const uint64_t[]){(uintptr_t)stack, FROM_HERE, (uintptr_t)&count}, 3,
                             &state));
        assert_int_equal((uint32_t)state, ROOST_WALK_COMPLETE);
        assert_int_equal(count, 1);
        assert_ok(roost_code_free(test->runtime, function));
    }
}

static size_t frames_seen;

static uint64_t report_walk(chain *self)
{
    return count_frames(self->stack, FROM_HERE, &frames_seen);
}

/* Walks from under a function with these rules, which a chain of two calls. */
static roost_walk_state walk_under(fixture *test, const roost_frame_rule *rule)
{
    roost_builder *builder = test->builder;
    roost_builder_reset(builder);
    const roost_position start = roost_builder_here(builder);
    emit_enter_frame(builder);
    if (rule) {
        roost_builder_frame_preset(builder, start, ROOST_PRESET_PROLOGUE);
        roost_builder_frame_rule(builder, roost_builder_here(builder), *rule);
    }
    emit_plain_call(builder, roost_to_runtime((uintptr_t)report_walk));
    emit_leave_frame(builder);
    emit_return(builder);
    plan_chain(&program, test, own_stack(test), 2, 1, (chain_hook *)commit(test).address);
    install_chain(&program);
    return (roost_walk_state)run_chain(&program);
}

TEST(walk_says_that_a_function_is_unwalkable_after_giving_it)
{
    assert_int_equal(walk_under(test, NULL), ROOST_WALK_UNWALKABLE);
    assert_int_equal(frames_seen, 1);
    assert_int_equal(
        walk_under(test, &(const roost_frame_rule){.operation = ROOST_FRAME_UNWALKABLE}),
        ROOST_WALK_UNWALKABLE);
    assert_int_equal(frames_seen, 1);
}

TEST(walk_is_complete_where_the_return_address_is_undefined)
{
    const roost_frame_rule rule = {ROOST_FRAME_UNDEFINED, machine.return_address, 0, 0};
    assert_int_equal(walk_under(test, &rule), ROOST_WALK_COMPLETE);
    assert_int_equal(frames_seen, 1);
}

TEST(frame_outside_the_stack_or_below_its_callee_is_damage)
{
    const int32_t offsets[] = {-64, 0, INT32_MAX - 15, INT32_MIN};
    for (size_t i = 0; i < LENGTH_OF(offsets); i++) {
        const roost_frame_rule rule = {ROOST_FRAME_CFA, 0, machine.frame_pointer, offsets[i]};
        assert_int_equal(walk_under(test, &rule), ROOST_WALK_DAMAGED);
    }
}

static uint64_t report_walk_untyped(void *self)
{
    return report_walk(self);
}

static uint64_t report_walk_under_bare_frame(chain *self)
{
    return call_barely(self, report_walk_untyped);
}

TEST(native_frame_with_no_description_and_no_transition_is_unknown)
{
    plan_chain(&program, test, own_stack(test), 2, 1, report_walk_under_bare_frame);
    install_chain(&program);
    assert_int_equal(run_chain(&program), ROOST_WALK_UNKNOWN);
    assert_int_equal(frames_seen, 0);
}

static uint64_t report_walk_from_stack(chain *self)
{
    return count_frames(self->stack, FROM_STACK, &frames_seen);
}

TEST(stack_in_no_transition_to_native_code_is_running)
{
    plan_chain(&program, test, own_stack(test), 2, 1, report_walk_from_stack);
    install_chain(&program);
    assert_int_equal(report_walk_from_stack(&program), ROOST_WALK_RUNNING);
    assert_int_equal(run_chain(&program), ROOST_WALK_RUNNING);
    for (roost_walk_state state = ROOST_WALK_GOING; state <= ROOST_WALK_RUNNING; state++) {
        assert_int_equal(strstr(roost_walk_state_text(state), "incomplete") != NULL,
                         state > ROOST_WALK_COMPLETE);
    }
}

static uint64_t damaging_value(chain *self)
{
    generator *random = &self->test->random;
    const chain_link *link = &self->links[random_below(random, self->length)];
    const roost_window bounds = roost_stack_bounds(self->stack);
    const uint64_t near[] = {0,           link->sp,         link->return_address, bounds.low,
                             bounds.high, (uintptr_t)qsort, random_word(random)};
    return near[random_below(random, LENGTH_OF(near))] +
           (random_one_in(random, 2) ? 0 : random_below(random, 64) - (uint64_t)32);
}

/* Counts incomplete walks. The frames are all compiled ones, which no sanitizer has poisoned. */
static uint64_t walk_damaged_stacks(chain *self)
{
    generator *random = &self->test->random;
    const roost_window bounds = roost_stack_bounds(self->stack);
    uint64_t incomplete = 0;
    for (size_t round = 0; round < 200; round++) {
        uint64_t *record = (uint64_t *)self->links[random_below(random, self->length - 1)].sp - 2;
        const uint64_t kept[] = {record[0], record[1]};
        record[random_below(random, 2)] = damaging_value(self);
        record[random_below(random, 2)] = damaging_value(self);

        /* The first walk decodes tables, and the others use what it cached. */
        size_t stepped;
        const roost_walk_state first = count_frames(self->stack, FROM_STACK, &stepped);

        roost_cursor cursor;
        roost_frame frames[64];
        roost_cursor_from_stack(&cursor, reading(self->test), self->stack);
        const size_t count = roost_cursor_trace(&cursor, frames, LENGTH_OF(frames));
        const roost_walk_state state = count_frames(self->stack, FROM_STACK, &stepped);
        memcpy(record, kept, sizeof kept);

        ensure(state != ROOST_WALK_GOING && state == first &&
               state == roost_cursor_state(&cursor) && count == stepped);
        for (size_t i = 1; i < count; i++) {
            ensure(frames[i].sp > frames[i - 1].sp && frames[i].sp <= bounds.high);
        }
        incomplete += state != ROOST_WALK_COMPLETE;
    }
    walk_from_stack(self);
    return incomplete;
}

TEST(damage_to_a_stack_ends_a_walk_as_incomplete_without_a_fault)
{
    roost_stack *stack = own_stack(test);
    for (size_t round = 0; round < repetitions(100); round++) {
        plan_chain(&program, test, stack, MOST_LINKS, 1, walk_damaged_stacks);
        last_link(&program)->route = ROUTE_RUNTIME;
        install_chain(&program);
        assert_true(run_chain(&program) > 50);
    }
}
