/* Waiting, reclaiming and evicting all rest on a walk of every stack, and refuse without one. */
#include "life/life.h"
#include "stack/fibre.h"
#include "support/process.h"

static roost_runtime *runtime;
static roost_handle doomed;

static void doom_some_code(fixture *test)
{
    runtime = test->runtime;
    doomed = install(test, 1);
    assert_ok(roost_code_invalidate(runtime, doomed));
}

static uint64_t assert_nothing_is_proved(void)
{
    assert_status(roost_invalidation_wait(runtime), ROOST_ERROR_INCOMPLETE);
    assert_contains(roost_error_message(), "stack");
    assert_status(roost_reclaim(runtime), ROOST_ERROR_INCOMPLETE);
    assert_status(roost_evict(runtime, MIB, NULL), ROOST_ERROR_INCOMPLETE);
    assert_false(is_gone(runtime, doomed));
    return 0;
}

static gate started;
static gate released;

static void *hold_an_unattached_stack(void *unused)
{
    roost_stack *stack = new_stack(runtime, (roost_window){0});
    gate_open(&started);
    gate_wait(&released);
    roost_stack_destroy(stack);
    return unused;
}

TEST(nothing_is_proved_or_freed_while_a_stack_belongs_to_an_unattached_thread)
{
    doom_some_code(test);
    started = gate_create();
    released = gate_create();
    const pthread_t thread = start_thread(hold_an_unattached_stack, NULL);
    gate_wait(&started);
    assert_nothing_is_proved();
    gate_open(&released);
    join_thread(thread);
    assert_false(survives(runtime, doomed));
    gate_destroy(&started);
    gate_destroy(&released);
}

static uintptr_t install_caller_without_rules(fixture *test, uintptr_t callee)
{
    emit_enter_frame(test->builder);
    emit_call(test->builder, roost_to_runtime(callee));
    emit_leave_frame(test->builder);
    emit_return(test->builder);
    return commit_to(test, test->root).address;
}

TEST(nothing_is_proved_or_freed_while_the_callers_stack_has_an_unwalkable_frame)
{
    doom_some_code(test);
    own_stack(test);
    call(install_caller_without_rules(test, (uintptr_t)assert_nothing_is_proved), 0);
    assert_false(survives(runtime, doomed));
}

static fibre line;

static void call_with_fibre(void *function)
{
    call((uintptr_t)function, (uintptr_t)&line);
}

TEST(nothing_is_proved_or_freed_while_a_suspended_fibre_has_an_unwalkable_frame)
{
    doom_some_code(test);
    roost_stack *home = own_stack(test);
    emit_load_argument(test->builder);
    open_fibre(&line, runtime, call_with_fibre,
               (void *)install_caller_without_rules(test, (uintptr_t)yield_fibre));
    resume_fibre(&line, home);
    assert_nothing_is_proved();
    resume_fibre(&line, home);
    assert_false(survives(runtime, doomed));
    close_fibre(&line);
}

TEST(wait_leaves_the_world_as_it_found_it)
{
    doom_some_code(test);
    assert_ok(roost_invalidation_wait(runtime));
    assert_ok(roost_world_stop(runtime));
    assert_ok(roost_invalidation_wait(runtime));
    assert_false(survives(runtime, doomed));
    assert_status(roost_world_stop(runtime), ROOST_ERROR_STATE);
    roost_world_resume(runtime);
}
