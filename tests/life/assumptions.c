/* Who depends on what: versions, stale commits, and which units an invalidation takes. */
#include "life/life.h"
#include "support/entries.h"

#define FACT_COUNT 12
#define UNIT_COUNT 40

static roost_method method_of(fixture *test, uint32_t token)
{
    return (roost_method){new_module(test, "module"), token};
}

static void assert_stale(fixture *test)
{
    const size_t records = count_records(test->runtime);
    const int64_t used = counter_value(test, "heap.used");
    assert_status(roost_builder_commit(test->builder, test->root, NULL), ROOST_ERROR_STALE);
    assert_int_equal(count_records(test->runtime), records);
    assert_int_equal(counter_value(test, "heap.used"), used);
}

TEST(each_invalidation_starts_a_version_of_that_fact_alone)
{
    roost_assumption *facts[] = {new_assumption(test->root), new_assumption(test->root)};
    assert_int_equal(roost_method_version(test->runtime, method_of(test, 1)), 0);
    for (uint64_t count = 1; count <= 3; count++) {
        assert_int_equal(roost_assumption_invalidate(facts[0]), 0);
        assert_int_equal(roost_assumption_version(facts[0]), count);
        const uint64_t before = roost_method_version(test->runtime, method_of(test, 1));
        assert_int_equal(roost_method_invalidate(test->runtime, method_of(test, 1)), 0);
        assert_true(roost_method_version(test->runtime, method_of(test, 1)) > before);
    }
    assert_int_equal(roost_assumption_version(facts[1]), 0);
    assert_int_equal(roost_method_version(test->runtime, method_of(test, 2)), 0);
    assert_int_equal(
        roost_method_version(test->runtime, (roost_method){new_module(test, "other"), 1}), 0);
}

TEST(commit_is_stale_if_a_fact_changed_after_its_version_was_noted)
{
    roost_assumption *kept = new_assumption(test->root);
    roost_assumption *changed = new_assumption(test->root);
    roost_builder_assume(draft(test, 1), kept, 0);
    roost_builder_assume(test->builder, changed, 0);
    roost_assumption_invalidate(changed);
    assert_stale(test);
    assert_stale(test);
    assert_int_equal(roost_assumption_invalidate(kept), 0);
    assert_int_equal(call(install_assuming(test, changed, 2).address, 0), 2);
}

TEST(commit_is_stale_if_any_of_the_versions_given_for_one_fact_is_not_current)
{
    const roost_method method = method_of(test, 1);
    roost_assumption *fact = new_assumption(test->root);
    roost_method_invalidate(test->runtime, method);
    roost_assumption_invalidate(fact);
    const uint64_t now = roost_method_version(test->runtime, method);
    for (uint64_t order = 0; order < 2; order++) {
        roost_builder_assume(draft(test, 1), fact, order);
        roost_builder_assume(test->builder, fact, 1 - order);
        assert_stale(test);
        roost_builder_assume_method(draft(test, 1), method, order * now);
        roost_builder_assume_method(test->builder, method, (1 - order) * now);
        assert_stale(test);
    }
    roost_builder_assume(draft(test, 1), fact, 2);
    assert_stale(test);
}

TEST(stale_commit_does_not_become_its_methods_code)
{
    const roost_method method = method_of(test, 1);
    draft_method(test, method, 1);
    const roost_handle old = commit_to(test, test->root);
    draft_method(test, method, 2);
    inline_method(test, method_of(test, 2), 0);
    roost_method_invalidate(test->runtime, method_of(test, 2));
    assert_stale(test);
    assert_int_equal(roost_code_start(roost_lookup_method(reading(test), test->root, method)),
                     old.address);
}

TEST(change_of_a_nested_inlinee_invalidates_the_whole_unit_once)
{
    draft_method(test, method_of(test, 1), 1);
    const roost_inlining middle = inline_method(test, method_of(test, 2), 0);
    inline_method(test, method_of(test, 3), middle);
    inline_method(test, method_of(test, 3), middle);
    roost_builder_begin_function(test->builder,
                                 ROOST_OPTIONS(roost_code_info, .method = method_of(test, 4)));
    emit_return_number(test->builder, 4);
    commit(test);
    const roost_handle neighbour = roost_builder_function(test->builder, 1);
    roost_entry *entry = new_entry_to(test->root, neighbour.address);
    assert_int_equal(call_entry(entry, 0), 4);

    assert_int_equal(roost_method_invalidate(test->runtime, method_of(test, 3)), 1);
    assert_int_equal(life_of(test->runtime, neighbour), ROOST_LIFE_INVALID);
    assert_int_equal(roost_entry_target(entry), 0);
    assert_null(roost_lookup_method(reading(test), test->root, method_of(test, 1)));
    assert_null(roost_lookup_method(reading(test), test->root, method_of(test, 4)));
    assert_int_equal(roost_method_invalidate(test->runtime, method_of(test, 2)), 0);
    assert_int_equal(counter_value(test, "invalidations"), 1);
    assert_int_equal(counter_value(test, "retired"), 1);
}

TEST(invalidating_a_method_takes_its_current_code_in_every_domain)
{
    roost_domain *child = new_domain(test->root, "child");
    roost_domain *domains[] = {test->root, child, new_domain(child, "grandchild"),
                               new_domain(test->root, "sibling")};
    roost_handle bodies[LENGTH_OF(domains)];
    roost_handle others[LENGTH_OF(domains)];
    for (uint32_t i = 0; i < LENGTH_OF(domains); i++) {
        draft_method(test, method_of(test, 1), i);
        if (i % 2 == 0) {
            roost_builder_assume_method(test->builder, method_of(test, 1), 0);
        }
        bodies[i] = commit_to(test, domains[i]);
        draft_method(test, method_of(test, 2), i);
        others[i] = commit_to(test, domains[i]);
    }
    assert_int_equal(roost_method_invalidate(test->runtime, method_of(test, 1)),
                     LENGTH_OF(domains));
    for (size_t i = 0; i < LENGTH_OF(domains); i++) {
        assert_int_equal(life_of(test->runtime, bodies[i]), ROOST_LIFE_INVALID);
        assert_int_equal(life_of(test->runtime, others[i]), ROOST_LIFE_LIVE);
        assert_null(roost_lookup_method(reading(test), domains[i], method_of(test, 1)));
    }
}

TEST(dependants_outlive_their_assumption_and_an_assumption_its_dependants)
{
    roost_domain *domain = new_domain(test->root, "short-lived");
    roost_assumption *destroyed = new_assumption(test->root);
    roost_assumption *lasting = new_assumption(test->root);
    roost_builder_assume(draft(test, 1), destroyed, 0);
    roost_builder_assume(test->builder, new_assumption(domain), 0);
    roost_builder_assume(test->builder, lasting, 0);
    const roost_handle survivor = commit_to(test, test->root);
    roost_builder_assume(draft(test, 2), lasting, 0);
    commit_to(test, domain);
    assert_ok(roost_code_free(test->runtime, install_assuming(test, lasting, 3)));

    roost_assumption_destroy(destroyed);
    roost_assumption_destroy(NULL);
    roost_domain_destroy(domain);
    assert_int_equal(life_of(test->runtime, survivor), ROOST_LIFE_LIVE);
    assert_int_equal(roost_assumption_invalidate(lasting), 1);
}

/* Even facts are assumptions, and odd ones methods. */
typedef struct dependency_model {
    roost_assumption *assumptions[FACT_COUNT];
    struct {
        roost_handle handle; /* zeros once it is gone */
        roost_life_state state;
        uint32_t facts;
    } units[UNIT_COUNT];
} dependency_model;

static void install_dependant(fixture *test, dependency_model *model, size_t unit)
{
    roost_builder *builder = draft(test, 0);
    uint32_t facts = 0;
    for (size_t count = random_below(&test->random, 4); count > 0; count--) {
        const uint32_t fact = random_below(&test->random, FACT_COUNT);
        roost_assumption *assumption = model->assumptions[fact];
        facts |= UINT32_C(1) << fact;
        if (assumption) {
            roost_builder_assume(builder, assumption, roost_assumption_version(assumption));
        } else {
            inline_method(test, method_of(test, fact), 0);
        }
    }
    model->units[unit].handle = commit_to(test, test->root);
    model->units[unit].state = ROOST_LIFE_LIVE;
    model->units[unit].facts = facts;
}

static void invalidate_fact(fixture *test, dependency_model *model, uint32_t fact)
{
    size_t expected = 0;
    for (size_t i = 0; i < UNIT_COUNT; i++) {
        if (model->units[i].handle.address && model->units[i].facts >> fact & 1) {
            expected += model->units[i].state != ROOST_LIFE_INVALID;
            model->units[i].state = ROOST_LIFE_INVALID;
        }
    }
    assert_int_equal(model->assumptions[fact]
                         ? roost_assumption_invalidate(model->assumptions[fact])
                         : roost_method_invalidate(test->runtime, method_of(test, fact)),
                     expected);
}

static void reclaim_dependants(fixture *test, dependency_model *model)
{
    assert_ok(roost_reclaim(test->runtime));
    for (size_t i = 0; i < UNIT_COUNT; i++) {
        if (model->units[i].state != ROOST_LIFE_LIVE) {
            assert_true(is_gone(test->runtime, model->units[i].handle));
            model->units[i].handle = (roost_handle){0};
        }
    }
}

static void take_random_step(fixture *test, dependency_model *model)
{
    const size_t unit = random_below(&test->random, UNIT_COUNT);
    const uint32_t choice = random_below(&test->random, 10);
    if (model->units[unit].handle.address == 0) {
        install_dependant(test, model, unit);
    } else if (choice < 4) {
        invalidate_fact(test, model, random_below(&test->random, FACT_COUNT));
    } else if (choice < 6) {
        assert_ok(roost_code_retire(test->runtime, model->units[unit].handle));
        if (model->units[unit].state == ROOST_LIFE_LIVE) {
            model->units[unit].state = ROOST_LIFE_RETIRED;
        }
    } else if (choice < 9) {
        assert_ok(roost_code_free(test->runtime, model->units[unit].handle));
        model->units[unit].handle = (roost_handle){0};
    } else {
        reclaim_dependants(test, model);
    }
}

TEST(random_dependencies_invalidate_what_the_model_says)
{
    dependency_model model = {0};
    for (size_t i = 0; i < FACT_COUNT; i += 2) {
        model.assumptions[i] = new_assumption(test->root);
    }
    for (size_t step = 0; step < repetitions(3000); step++) {
        take_random_step(test, &model);
        int64_t retired = 0;
        for (size_t i = 0; i < UNIT_COUNT; i++) {
            if (model.units[i].handle.address) {
                assert_int_equal(life_of(test->runtime, model.units[i].handle),
                                 model.units[i].state);
                retired += model.units[i].state != ROOST_LIFE_LIVE;
            }
        }
        assert_int_equal(counter_value(test, "retired"), retired);
        assert_ok(roost_runtime_verify(test->runtime));
    }
}

/* Retired code, and its replacement. */

TEST(nothing_can_be_bound_to_retired_code_but_it_is_still_found_and_runs)
{
    const roost_handle old = install(test, 1);
    const roost_handle live = install(test, 2);
    roost_entry *entry = new_entry_to(test->root, live.address);
    assert_ok(roost_entry_bind(entry, live.address));
    assert_ok(roost_code_invalidate(test->runtime, old));
    assert_status(roost_entry_bind(entry, old.address), ROOST_ERROR_STALE);
    assert_int_equal(roost_entry_target(entry), live.address);
    uintptr_t wrapper;
    assert_status(roost_wrap_context(test->root, old.address, 0, 1, &wrapper), ROOST_ERROR_STALE);
    assert_true(is_indexed(test->runtime, old.address));
    assert_int_equal(call(old.address, 0), 1);
}

TEST(resolver_that_always_answers_with_retired_code_fails_its_call_and_does_not_hang)
{
    const roost_handle old = install(test, 1);
    assert_ok(roost_code_retire(test->runtime, old));
    roost_entry *entry = new_entry_to(test->root, old.address);
    assert_int_equal(call_entry(entry, 0), 0);
    assert_int_equal(roost_entry_target(entry), 0);
}

TEST(replacement_refuses_gone_and_retired_code_and_changes_nothing)
{
    const roost_handle live = install(test, 1);
    const roost_handle retired = install(test, 2);
    const roost_handle gone = install(test, 3);
    assert_ok(roost_code_retire(test->runtime, retired));
    assert_ok(roost_code_free(test->runtime, gone));
    assert_status(roost_code_replace(test->runtime, live, gone), ROOST_ERROR_GONE);
    assert_status(roost_code_replace(test->runtime, gone, live), ROOST_ERROR_GONE);
    assert_status(roost_code_replace(test->runtime, live, retired), ROOST_ERROR_STALE);
    assert_status(roost_code_replace(test->runtime, retired, live), ROOST_ERROR_STALE);
    assert_status(roost_code_replace(test->runtime, live, live), ROOST_ERROR_ARGUMENT);
    assert_status(roost_code_invalidate(test->runtime, gone), ROOST_ERROR_GONE);
    assert_int_equal(life_of(test->runtime, live), ROOST_LIFE_LIVE);
}

TEST(replacement_stays_the_methods_code_and_takes_over_wrappers_of_the_old_body)
{
    const roost_method method = method_of(test, 1);
    draft_method(test, method, 1);
    const roost_handle old = commit_to(test, test->root);
    uintptr_t wrapper;
    assert_ok(roost_wrap_context(test->root, old.address, 0, 1, &wrapper));
    draft_method(test, method, 2);
    const roost_handle better = commit_to(test, test->root);
    assert_ok(roost_code_replace(test->runtime, old, better));
    assert_int_equal(life_of(test->runtime, old), ROOST_LIFE_RETIRED);
    assert_false(survives(test->runtime, old));
    assert_int_equal(call(wrapper, 0), 2);
    assert_int_equal(roost_code_start(roost_lookup_method(reading(test), test->root, method)),
                     better.address);
}

TEST(binding_by_handle_refuses_code_that_was_retired_or_whose_address_was_reused)
{
    roost_entry *entry = new_entry_to(test->root, 0);
    const roost_handle old = install(test, 1);
    assert_ok(roost_entry_bind_code(entry, old));
    assert_int_equal(call_entry(entry, 0), 1);
    assert_ok(roost_code_retire(test->runtime, old));
    assert_status(roost_entry_bind_code(entry, old), ROOST_ERROR_STALE);
    assert_false(survives(test->runtime, old));
    install(test, 2);
    assert_status(roost_entry_bind_code(entry, old), ROOST_ERROR_GONE);
    assert_int_equal(roost_entry_target(entry), 0);
}

static void count_by_state(void *user, const roost_code *code)
{
    ((size_t *)user)[roost_code_life(code)]++;
}

TEST(listener_hears_once_of_each_record_that_is_retired_and_once_when_it_becomes_invalid)
{
    size_t heard[ROOST_LIFE_INVALID + 1] = {0};
    roost_listener *listener;
    assert_ok(roost_listener_add(
        test->runtime,
        ROOST_OPTIONS(roost_listener_options, .retired = count_by_state, .user = heard),
        &listener));
    roost_assumption *fact = new_assumption(test->root);
    const roost_handle replaced = install_assuming(test, fact, 1);
    const roost_handle better = install_assuming(test, fact, 2);
    allocator_exhaust(&test->memory);
    assert_ok(roost_code_replace(test->runtime, replaced, better));
    assert_ok(roost_code_retire(test->runtime, replaced));
    assert_memory_equal(heard, ((const size_t[]){0, 1, 0}), sizeof heard);
    assert_int_equal(roost_assumption_invalidate(fact), 2);
    assert_ok(roost_code_invalidate(test->runtime, better));
    assert_memory_equal(heard, ((const size_t[]){0, 1, 2}), sizeof heard);
}
