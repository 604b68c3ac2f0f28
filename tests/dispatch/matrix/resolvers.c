/* Trials of resolvers that collect, re-enter, throw and fail. */
#include "dispatch/matrix/scene.h"

static void collect(scene *self)
{
    move_every_object(&self->heap, self->test->runtime);
}

static uint64_t exception_of(scene *self)
{
    return address_of_object(&self->heap, OBJECT_EXCEPTION);
}

/* Nothing is kept yet: the next call runs the resolver, and the one after it does not. */
static void assert_next_call_resolves(scene *self)
{
    const size_t runs = self->runs;
    assert_int_equal(counter_value(self->test, "resolutions"), self->earlier_resolutions);
    self->hook = NULL;
    assert_int_equal(call_soundly(self, self->stack), result_of_run(runs));
    assert_int_equal(call_soundly(self, self->stack), result_of_run(runs));
    assert_int_equal(self->runs, runs + 1);
}

static roost_status collect_twice(scene *self)
{
    collect(self);
    collect(self);
    return ROOST_OK;
}

static void try_collections(scene *self)
{
    assert_int_equal(call_soundly(self, self->stack), result_of_run(0));
    assert_int_equal(self->heap.collections, 2);
    collect(self);
    assert_int_equal(call_soundly(self, self->stack), result_of_run(0));
    assert_int_equal(self->runs, 1);
}

TEST(resolver_that_moves_every_object_updates_arguments_and_preserved_registers)
{
    for_each_scene(test, try_collections,
                   (trial_options){.hook = collect_twice, .rounds = repetitions(4)});
}

#define DEPTH 3

/* A class's own initialiser sees it half made. Otherwise the innermost run answers first. */
static roost_status call_again(scene *self)
{
    assert_int_equal(call(install(self->test, 7).address, 0), 7);
    if (self->runs < DEPTH) {
        assert_int_equal(call_soundly(self, self->stack),
                         self->kind->purpose == TO_CHECK_CLASS ? 0 : result_of_run(DEPTH - 1));
    }
    collect(self);
    return roost_runtime_verify(self->test->runtime);
}

static void try_reentry(scene *self)
{
    const size_t runs = self->kind->purpose == TO_CHECK_CLASS ? 1 : DEPTH;
    assert_int_equal(call_soundly(self, self->stack), result_of_run(runs - 1));
    assert_int_equal(call_soundly(self, self->stack), result_of_run(runs - 1));
    assert_int_equal(self->runs, runs);
    assert_int_equal(counter_value(self->test, "resolutions"), self->earlier_resolutions + 1);
}

TEST(resolver_that_makes_the_same_call_again_yields_to_the_inner_answer)
{
    for_each_scene(test, try_reentry, (trial_options){.hook = call_again});
}

static roost_status collect_and_throw(scene *self)
{
    collect(self);
    roost_throw(self->stack, exception_of(self));
    abort_with(roost_error_message());
}

/* An exception stops at a closure, as a failure. This sends it on. */
static uintptr_t throw_onwards(scene *self, roost_status status)
{
    assert_status(status, ROOST_ERROR_THROWN);
    assert_int_equal(self->kind->stub, ROOST_CODE_CLOSURE);
    roost_throw(self->stack, roost_take_exception(self->stack, NULL));
    abort_with(roost_error_message());
}

static void assert_call_throws(scene *self)
{
    call_record record;
    make_call(self, self->stack, &record);
    assert_int_equal(record.caught, exception_of(self));
    assert_int_equal(record.arrivals, 0);
}

static void try_throw(scene *self)
{
    assert_call_throws(self);
    collect(self);
    assert_call_throws(self);
    if (self->kind->purpose == TO_CHECK_CLASS) {
        assert_int_equal(self->runs, 1); /* it has failed for good */
    } else {
        assert_int_equal(self->runs, 2);
        assert_next_call_resolves(self);
    }
}

TEST(resolver_that_throws_reaches_the_callers_handler_and_the_call_can_be_tried_again)
{
    for_each_scene(test, try_throw,
                   (trial_options){.hook = collect_and_throw, .on_failure = throw_onwards});
}

static jmp_buf way_out;

static roost_status jump_out(scene *self)
{
    (void)self;
    longjmp(way_out, 1);
}

static void try_longjmp(scene *self)
{
    if (setjmp(way_out) == 0) {
        call_soundly(self, self->stack);
        fail_msg("the call returned");
    }
    collect(self);
    assert_next_call_resolves(self);
}

TEST(resolver_that_leaves_by_longjmp_leaves_nothing_behind)
{
    for_each_scene(test, try_longjmp, (trial_options){.hook = jump_out});
}

static roost_status collect_and_fail(scene *self)
{
    collect(self);
    return roost_fail(ROOST_ERROR_CLIENT, "out of ideas");
}

static uintptr_t give_no_target(scene *self, roost_status status)
{
    assert_status(status, ROOST_ERROR_CLIENT);
    assert_contains(roost_error_message(), "out of ideas");
    collect(self);
    return 0;
}

static void try_failure(scene *self)
{
    call_record record;
    make_call(self, self->stack, &record);
    assert_int_equal(record.result, 0);
    assert_int_equal(record.caught, 0);
    if (self->kind->purpose == TO_CALL) {
        assert_int_equal(record.arrivals, 0);
    } else {
        ensure_arguments_arrived(self, &record);
    }
    assert_int_equal(self->runs, callee_count(self));
    assert_int_equal(self->failures, self->on_failure ? callee_count(self) : 0);
    assert_next_call_resolves(self);
}

TEST(failed_call_returns_zero_if_the_runtime_has_no_call_failed)
{
    for_each_scene(test, try_failure, (trial_options){.hook = collect_and_fail});
}

TEST(failed_call_returns_zero_if_call_failed_gives_no_target)
{
    for_each_scene(test, try_failure,
                   (trial_options){.hook = collect_and_fail, .on_failure = give_no_target});
}

static uintptr_t give_fallback(scene *self, roost_status status)
{
    give_no_target(self, status);
    return self->fallback;
}

static void try_fallback(scene *self)
{
    call_record record;
    make_call(self, self->stack, &record);
    assert_int_equal(record.fallbacks, callee_count(self));
    assert_int_equal(record.result, self->kind->purpose == TO_CHECK_CLASS ? 0 : FALLBACK_RESULT);
    ensure_arguments_arrived(self, &record);
    assert_next_call_resolves(self);
}

TEST(failed_call_goes_where_call_failed_says_with_its_arguments)
{
    for_each_scene(test, try_fallback,
                   (trial_options){.hook = collect_and_fail, .on_failure = give_fallback});
}

static uintptr_t throw_for_failure(scene *self, roost_status status)
{
    if (status == ROOST_ERROR_CLIENT) {
        collect_and_throw(self);
    }
    return throw_onwards(self, status);
}

static void try_failure_as_exception(scene *self)
{
    assert_call_throws(self);
    assert_next_call_resolves(self);
}

TEST(call_failed_can_turn_a_failure_into_an_exception)
{
    for_each_scene(test, try_failure_as_exception,
                   (trial_options){.hook = collect_and_fail, .on_failure = throw_for_failure});
}
