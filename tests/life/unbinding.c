/* Every kind of lazy call of dispatch/matrix, when the code that it leads to is taken away. */
#include "dispatch/matrix/scene.h"
#include "life/life.h"
#include "support/process.h"

/* Each answer of the scene's resolver, as a unit of its own with an assumption and a domain. */
static struct {
    roost_domain *domain;
    roost_assumption *assumption;
    roost_handle code;
} answers[ANSWER_COUNT];

static void separate_answers(scene *self)
{
    fixture *test = self->test;
    for (size_t i = 0; i < ANSWER_COUNT; i++) {
        answers[i].domain = i == 1 ? new_domain(test->root, "answer") : test->root;
        answers[i].assumption = new_assumption(test->root);
        roost_builder_reset(test->builder);
        add_rule(test->builder, ROOST_FRAME_ENTRY, 0, 0, 0);
        emit_jump(test->builder, roost_to_address(self->bodies[i]));
        roost_builder_assume(test->builder, answers[i].assumption, 0);
        answers[i].code = commit_to(test, answers[i].domain);
        self->bodies[i] = answers[i].code.address;
    }
}

/* Twice, since the first call may leave the way changed. */
static void assert_leads_to(scene *self, size_t answer, size_t runs)
{
    for (int i = 0; i < 2; i++) {
        assert_int_equal(call_soundly(self, self->stack), result_of_run(answer));
        assert_int_equal(self->runs, runs);
    }
}

static void (*current_trial)(scene *self);

static void try_if_it_has_a_callee(scene *self)
{
    if (self->kind->purpose == TO_CALL) {
        separate_answers(self);
        current_trial(self);
    }
}

static void for_each_call(fixture *test, void (*trial)(scene *self), resolver_hook *hook)
{
    current_trial = trial;
    for_each_scene(test, try_if_it_has_a_callee, (trial_options){.hook = hook});
}

static void try_taking_answers_away(scene *self)
{
    roost_runtime *runtime = self->test->runtime;
    for (size_t i = 0; i < 4; i++) {
        assert_leads_to(self, i, i + 1);
        allocator_exhaust(&self->test->memory);
        if (i == 0) {
            assert_int_equal(roost_assumption_invalidate(answers[i].assumption), 1);
        } else if (i == 1) {
            roost_domain_retire(answers[i].domain);
        } else {
            assert_ok(
                (i == 2 ? roost_code_invalidate : roost_code_retire)(runtime, answers[i].code));
        }
        assert_ok(roost_invalidation_wait(runtime));
        allocator_recover(&self->test->memory);
        assert_leads_to(self, i + 1, i + 2);
        assert_false(survives(runtime, answers[i].code));
    }
}

TEST(call_resolves_again_once_its_callee_is_invalid_retired_or_in_a_retired_domain)
{
    for_each_call(test, try_taking_answers_away, NULL);
}

static void try_replacing(scene *self)
{
    roost_runtime *runtime = self->test->runtime;
    assert_leads_to(self, 0, 1);
    for (size_t i = 0; i < 3; i++) {
        allocator_exhaust(&self->test->memory);
        assert_ok(roost_code_replace(runtime, answers[i].code, answers[i + 1].code));
        assert_false(survives(runtime, answers[i].code));
        assert_leads_to(self, i + 1, 1);
        allocator_recover(&self->test->memory);
    }
    self->runs = 4;
    assert_int_equal(roost_assumption_invalidate(answers[3].assumption), 1);
    assert_leads_to(self, 4, 5);
}

TEST(call_follows_a_replacement_without_resolving_and_is_unbound_with_it)
{
    for_each_call(test, try_replacing, NULL);
}

static roost_status invalidate_first_answer(scene *self)
{
    if (self->runs == 1) {
        ensure(roost_assumption_invalidate(answers[0].assumption) == 1);
        ensure_ok(roost_invalidation_wait(self->test->runtime));
    }
    move_every_object(&self->heap, self->test->runtime);
    return ROOST_OK;
}

static void try_late_answer(scene *self)
{
    assert_leads_to(self, 1, 2);
}

TEST(resolver_whose_answer_was_invalidated_meanwhile_is_asked_again)
{
    for_each_call(test, try_late_answer, invalidate_first_answer);
}

static roost_status retire_own_domain(scene *self)
{
    if (self->runs == 1) {
        roost_domain_retire(self->domain);
    }
    ensure_ok(roost_reclaim(self->test->runtime));
    ensure(is_indexed(self->test->runtime, self->stub));
    return ROOST_OK;
}

static void try_unloading_under_the_call(scene *self)
{
    call_soundly(self, self->stack);
    assert_ok(roost_reclaim(self->test->runtime));
    assert_false(is_indexed(self->test->runtime, self->stub));
    assert_true(call_traps(self->caller));
}

TEST(call_finishes_when_its_own_domain_is_retired_while_it_resolves)
{
    for_each_call(test, try_unloading_under_the_call, retire_own_domain);
}
