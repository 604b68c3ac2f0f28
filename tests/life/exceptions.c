/* Exceptions that reach invalid frames, and exceptions out of the handler. */
#include "life/detours.h"

#define CAUGHT 7

static chain *const program = &detours.program;

static bool throw_from_handler(const roost_deoptimisation *frame, size_t link)
{
    (void)frame;
    (void)link;
    ensure_ok(roost_throw(program->stack, thrown_object()));
    return true;
}

TEST(exception_from_the_handler_skips_the_clauses_of_its_frame)
{
    for (size_t round = 0; round < repetitions(20); round++) {
        plan_detours(test, 3, THROWING_ROUTES, invalidate_and_return);
        add_clause(&program->links[0], ROOST_CLAUSE_CATCH, 0);
        add_clause(&program->links[2], ROOST_CLAUSE_FINALLY, 0);
        add_clause(&program->links[2], ROOST_CLAUSE_CATCH, 0);
        detours.doomed = LINK(2);
        detours.hook = throw_from_handler;
        install_detours();
        assert_int_equal(run_chain(program), thrown_object());
        assert_deoptimised(LINK(2), ROOST_CAUSE_RETURN);
        assert_int_equal(program->links[2].handler_sp, 0);
        assert_ran_on(LINK(0));
    }
}

static size_t finally_runs;

static void count_finally(const link_clause *clause, uint64_t exception, uint64_t second)
{
    (void)second;
    ensure(exception == thrown_object());
    finally_runs += clause->kind == ROOST_CLAUSE_FINALLY;
}

TEST(exception_stops_at_each_invalid_frame_and_at_the_finally_clauses_of_the_others)
{
    for (size_t round = 0; round < repetitions(32); round++) {
        plan_random_detours(test, THROWING_ROUTES, invalidate_and_throw);
        for (size_t i = 0; i < program->length; i++) {
            const bool is_doomed = detours.doomed >> i & 1;
            if (!is_doomed || random_one_in(&test->random, 2)) {
                add_clause(&program->links[i],
                           is_doomed ? ROOST_CLAUSE_CATCH : ROOST_CLAUSE_FINALLY, 0);
            }
        }
        program->handler = count_finally;
        detours.hook = collect_and_read_again;
        finally_runs = 0;
        install_detours();
        uint64_t exception;
        assert_status(try_chain(program, &exception), ROOST_ERROR_THROWN);
        assert_int_equal(exception, thrown_object());
        assert_deoptimised(detours.doomed, ROOST_CAUSE_EXCEPTION);
        assert_int_equal(finally_runs, count_links(~detours.doomed));
    }
}

static bool catch_exception(const roost_deoptimisation *frame, size_t link)
{
    (void)link;
    ensure(roost_take_exception(program->stack, NULL) == thrown_object());
    *roost_invocation_result(frame->call, 0) = CAUGHT;
    return true;
}

TEST(handler_may_catch_the_exception_and_return_to_its_caller)
{
    for (size_t round = 0; round < repetitions(20); round++) {
        plan_detours(test, 4, THROWING_ROUTES, invalidate_and_throw);
        detours.doomed = LINK(2);
        detours.hook = catch_exception;
        install_detours();
        assert_int_equal(run_chain(program), CAUGHT);
        assert_deoptimised(LINK(2), ROOST_CAUSE_EXCEPTION);
        assert_ran_on(LINK(0) | LINK(1));
    }
}

static uint64_t just_throw(chain *self)
{
    ensure_ok(roost_throw(self->stack, thrown_object()));
    return 0;
}

static void invalidate_in_first_finally(const link_clause *clause, uint64_t exception,
                                        uint64_t second)
{
    count_finally(clause, exception, second);
    if (finally_runs == 1) {
        invalidate_doomed();
    }
}

/* The search has chosen the catch clause of link 1 by the time that anything is invalidated. */
static void unwind_while_invalidating(fixture *test, uint32_t doomed)
{
    plan_detours(test, 5, 1, just_throw);
    add_clause(&program->links[0], ROOST_CLAUSE_CATCH, 0);
    add_clause(&program->links[1], ROOST_CLAUSE_CATCH, 0);
    add_clause(&program->links[2], ROOST_CLAUSE_FINALLY, 0);
    add_clause(&program->links[4], ROOST_CLAUSE_FINALLY, 0);
    program->handler = invalidate_in_first_finally;
    detours.doomed = doomed;
    finally_runs = 0;
    install_detours();
    assert_int_equal(run_chain(program), thrown_object());
    assert_deoptimised(doomed, ROOST_CAUSE_EXCEPTION);
    assert_int_equal(finally_runs, doomed & LINK(2) ? 1 : 2);
    assert_ran_on(LINK(0) | (LINK(1) & ~doomed));
}

TEST(frames_that_become_invalid_between_finally_handlers_are_deoptimised)
{
    for (uint32_t doomed = LINK(1); doomed < LINK(4); doomed += LINK(1)) {
        unwind_while_invalidating(test, doomed);
    }
}

TEST(frame_that_becomes_invalid_in_its_own_cold_finally_handler_is_deoptimised_there)
{
    plan_detours(test, 2, 1, just_throw);
    add_clause(&program->links[1], ROOST_CLAUSE_FINALLY, 0);
    program->links[1].cold_handlers = true;
    program->handler = invalidate_in_first_finally;
    detours.doomed = LINK(1);
    finally_runs = 0;
    install_detours();
    run_chain(program);
    assert_deoptimised(LINK(1), ROOST_CAUSE_RETURN);
    assert_int_equal(roost_code_kind_of(record_at(test, detours.log[0].return_address)),
                     ROOST_CODE_COLD);
    assert_ran_on(LINK(0));
}

static uint32_t invalidate_and_accept(uint64_t exception, uintptr_t cfa, uintptr_t frame_pointer,
                                      const link_clause *clause)
{
    (void)exception;
    (void)cfa;
    (void)frame_pointer;
    (void)clause;
    invalidate_doomed();
    return true;
}

TEST(frames_that_a_filter_or_a_type_test_invalidates_during_the_search_are_deoptimised)
{
    for (int filters = 0; filters < 2; filters++) {
        for (uint32_t doomed = LINK(1); doomed < LINK(4); doomed += LINK(1)) {
            plan_detours(test, 4, 1, just_throw);
            add_clause(&program->links[0], ROOST_CLAUSE_CATCH, 0);
            add_clause(&program->links[2], filters ? ROOST_CLAUSE_FILTER : ROOST_CLAUSE_CATCH,
                       filters ? 0 : (uintptr_t)program);
            program->filter = invalidate_and_accept;
            detours.doomed = doomed;
            install_detours();
            run_chain(program);
            assert_int_equal(detours.logged, count_links(doomed));
            assert_int_equal(program->links[2].handler_sp == 0, (doomed & LINK(2)) != 0);
            assert_ran_on(LINK(0));
        }
    }
}
