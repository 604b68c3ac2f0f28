/* Deoptimising the links of chains: frames of every shape, signed ones too, over every route. */
#include "life/detours.h"

#define GUARD_RESULT 7

static chain *const program = &detours.program;

static void run_random_chains(fixture *test, chain_hook *leaf, detour_hook *hook)
{
    for (size_t round = 0; round < repetitions(32); round++) {
        plan_random_detours(test, ROUTE_COUNT, leaf);
        detours.hook = hook;
        install_detours();
        assert_doomed_links_return(run_chain(program));
    }
}

/* On return. */

static bool check_return_address(const roost_deoptimisation *frame, size_t link)
{
    ensure(frame->return_address == program->links[link].return_address);
    ensure(word_at(roost_cursor_cfa(frame->cursor) + (uintptr_t)slot_offset(0)) ==
           program->links[link].before[0]);
    return false;
}

TEST(invalid_frames_continue_in_the_handler_and_the_others_keep_their_registers)
{
    run_random_chains(test, invalidate_and_return, check_return_address);
}

/* The middle link is deoptimised, and the other two are not. */
static void run_uniform_chain(fixture *test, frame_shape shape, route way)
{
    plan_detours(test, 3, 1, invalidate_and_return);
    for (size_t i = 0; i < program->length; i++) {
        program->links[i].shape = shape;
        program->links[i].route = way;
        program->links[i].root_count = 0;
    }
    detours.doomed = LINK(1);
    install_detours();
    assert_doomed_links_return(run_chain(program));
}

TEST(frame_of_each_shape_is_deoptimised_under_each_route)
{
    for (frame_shape shape = 0; shape < SHAPE_COUNT; shape++) {
        for (route way = 0; way < ROUTE_COUNT; way++) {
            run_uniform_chain(test, shape, way);
        }
    }
}

static uint64_t wait_again_and_again(chain *self)
{
    for (size_t i = 0; i < self->length; i++) {
        invalidate_links(detours.doomed & (LINK(i + 1) - 1));
    }
    return LEAF_RESULT;
}

TEST(frame_is_deoptimised_once_however_many_waits_meet_it)
{
    run_random_chains(test, wait_again_and_again, NULL);
}

static uint64_t invalidate_without_memory(chain *self)
{
    allocator_exhaust(&self->test->memory);
    return invalidate_and_return(self);
}

TEST(deoptimisation_needs_no_memory)
{
    run_random_chains(test, invalidate_without_memory, NULL);
}

static uint64_t walk_and_collect(chain *self)
{
    invalidate_doomed();
    walk_from_here(self);
    move_objects();
    ensure_ok(roost_reclaim(self->test->runtime));
    return walk_from_here(self);
}

TEST(walks_and_scans_pass_through_frames_that_are_set_to_be_deoptimised)
{
    run_random_chains(test, walk_and_collect, NULL);
}

TEST(frame_without_a_snapshot_runs_on_in_invalid_code)
{
    plan_detours(test, 4, ROUTE_COUNT, invalidate_and_return);
    detours.without_snapshots = LINK(0) | LINK(2);
    install_detours();
    assert_int_equal(run_chain(program), LEAF_RESULT + 2);
    assert_deoptimised(~detours.without_snapshots, ROOST_CAUSE_RETURN);
    assert_ran_on(detours.without_snapshots);
}

static uint64_t retire_all(chain *self)
{
    for (size_t i = 0; i < self->length; i++) {
        ensure_ok(roost_code_retire(self->test->runtime, self->links[i].handle));
    }
    ensure_ok(roost_reclaim(self->test->runtime));
    return invalidate_and_return(self);
}

TEST(retired_code_runs_on_unless_it_is_invalidated_too)
{
    run_random_chains(test, retire_all, NULL);
}

typedef struct integer_pair {
    uint64_t first, second;
} integer_pair;

typedef struct float_pair {
    double first, second;
} float_pair;

static integer_pair return_integers(void)
{
    invalidate_doomed();
    return (integer_pair){10, 20};
}

static float_pair return_floats(void)
{
    invalidate_doomed();
    return (float_pair){1.5, -0.25};
}

static bool double_results(const roost_deoptimisation *frame, size_t link)
{
    (void)link;
    for (uint32_t i = 0; i < 2; i++) {
        double number;
        memcpy(&number, roost_invocation_vector_result(frame->call, i), sizeof number);
        number *= 2;
        memcpy(roost_invocation_vector_result(frame->call, i), &number, sizeof number);
        *roost_invocation_result(frame->call, i) *= 2;
    }
    return true;
}

static uintptr_t install_doubling_chain(fixture *test, uintptr_t leaf)
{
    plan_detours(test, 3, 1, (chain_hook *)leaf);
    detours.hook = double_results;
    install_detours();
    return program->links[0].handle.address;
}

__attribute__((no_sanitize("undefined"))) static void try_both_kinds_of_result(fixture *test)
{
    const integer_pair integers =
        ((integer_pair(*)(void))install_doubling_chain(test, (uintptr_t)return_integers))();
    assert_true(integers.first == 80 && integers.second == 160);
    const float_pair floats =
        ((float_pair(*)(void))install_doubling_chain(test, (uintptr_t)return_floats))();
    assert_true(floats.first == 12 && floats.second == -2);
}

TEST(handler_reads_and_sets_both_integer_and_both_float_results)
{
    try_both_kinds_of_result(test);
}

/* What handlers may do. */

TEST(handler_may_collect_and_reclaim_and_finds_its_values_moved)
{
    run_random_chains(test, invalidate_and_return, collect_and_read_again);
}

static uint64_t return_an_object(chain *self)
{
    invalidate_and_return(self);
    return thrown_object();
}

static bool collect_with_a_result(const roost_deoptimisation *frame, size_t link)
{
    (void)link;
    ensure_ok(roost_signature_intern(program->test->runtime,
                                     ROOST_OPTIONS(roost_signature_options, .result_references = 1),
                                     &frame->call->signature));
    move_objects();
    return true;
}

TEST(result_that_the_signature_calls_a_reference_moves_while_the_handler_runs)
{
    plan_detours(test, 3, 1, return_an_object);
    detours.hook = collect_with_a_result;
    install_detours();
    assert_int_equal(run_chain(program), object_address(0, 3));
}

static bool collect_without_a_signature(const roost_deoptimisation *frame, size_t link)
{
    (void)link;
    frame->call->signature = NULL;
    *roost_invocation_result(frame->call, 0) =
        roost_update_stack(program->stack, &detours.heap.collector);
    return true;
}

TEST(scan_is_refused_while_the_handler_has_set_no_signature)
{
    plan_detours(test, 1, 1, invalidate_and_return);
    detours.hook = collect_without_a_signature;
    install_detours();
    assert_int_equal(run_chain(program), ROOST_ERROR_UNMAPPED);
}

static bool walk_from_handler(const roost_deoptimisation *frame, size_t link)
{
    (void)frame;
    roost_reader reader;
    roost_read_begin(program->test->runtime, &reader);
    roost_cursor cursor;
    roost_cursor_from_here(&cursor, &reader, program->stack);
    size_t remaining = link + 1;
    for (roost_frame found; roost_cursor_next(&cursor, &found);) {
        if (roost_code_kind_of(found.code) != ROOST_CODE_DEOPTIMISER) {
            ensure(remaining != 0);
            ensure_frame_is(&cursor, &found, &program->links[--remaining]);
        }
    }
    ensure(remaining == 0 && roost_cursor_state(&cursor) == ROOST_WALK_COMPLETE);
    roost_read_end(&reader);
    return false;
}

TEST(walk_from_the_handler_shows_its_frame_and_the_callers)
{
    run_random_chains(test, invalidate_and_return, walk_from_handler);
}

static bool invalidate_caller(const roost_deoptimisation *frame, size_t link)
{
    (void)frame;
    invalidate_links(LINK(link) >> 1);
    return false;
}

TEST(handler_may_invalidate_its_caller)
{
    for (size_t round = 0; round < repetitions(20); round++) {
        plan_random_detours(test, ROUTE_COUNT, invalidate_and_return);
        detours.doomed = LINK(program->length - 1);
        detours.hook = invalidate_caller;
        install_detours();
        assert_int_equal(run_chain(program), LEAF_RESULT + program->length);
        assert_deoptimised(ALL_LINKS, ROOST_CAUSE_RETURN);
    }
}

static bool run_own_code_again(const roost_deoptimisation *frame, size_t link)
{
    if (detours.logged < 4) {
        ensure_ok(roost_call(program->stack, program->links[link].handle.address, NULL, 0,
                             roost_invocation_result(frame->call, 0)));
    }
    return collect_and_read_again(frame, link);
}

TEST(handlers_nest_when_one_runs_code_that_is_deoptimised_in_turn)
{
    plan_detours(test, 2, 1, invalidate_and_return);
    detours.doomed = LINK(1);
    detours.hook = run_own_code_again;
    install_detours();
    assert_int_equal(run_chain(program), LEAF_RESULT + 4);
    assert_ran_on(LINK(0));
}

/* By a guard. */

static bool check_guard(const roost_deoptimisation *frame, size_t link)
{
    ensure(*roost_invocation_argument(frame->call, 0) == (uintptr_t)program);
    ensure(roost_code_life(frame->code) == ROOST_LIFE_LIVE);
    collect_and_read_again(frame, link);
    *roost_invocation_result(frame->call, 0) = GUARD_RESULT;
    return true;
}

TEST(failed_guard_deoptimises_its_frame_at_once_and_invalidates_nothing)
{
    for (size_t round = 0; round < repetitions(20); round++) {
        plan_random_detours(test, ROUTE_COUNT, NULL);
        uintptr_t deoptimiser;
        assert_ok(roost_deoptimiser(test->runtime, &deoptimiser));
        program->leaf = (chain_hook *)deoptimiser;
        last_link(program)->route = ROUTE_DIRECT;
        detours.hook = check_guard;
        install_detours();
        for (int run = 0; run < 2; run++) {
            detours.logged = 0;
            for (size_t i = 0; i < program->length; i++) {
                memset(program->links[i].after, 0, sizeof program->links[i].after);
            }
            assert_int_equal(run_chain(program), GUARD_RESULT);
            assert_deoptimised(LINK(program->length - 1), ROOST_CAUSE_GUARD);
            assert_ran_on(~LINK(program->length - 1));
        }
        assert_int_equal(counter_value(test, "invalidations"), 0);
        assert_int_equal(counter_value(test, "stubs.deoptimiser"), 1);
    }
}
