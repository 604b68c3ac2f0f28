/* The pairs that commits record. */
#include "life/inliner_model.h"

#define ANSWER 42

static uint32_t add_function(fixture *test, roost_method method)
{
    const uint32_t function = roost_builder_begin_function(
        test->builder, ROOST_OPTIONS(roost_code_info, .method = method));
    emit_return_number(test->builder, ANSWER);
    return function;
}

static roost_inlining add_copy(fixture *test, uint32_t function, roost_method method,
                               roost_inlining within)
{
    return roost_builder_inline(
        test->builder, function,
        ROOST_OPTIONS(roost_inline_info, .method = method,
                      .version = roost_method_version(test->runtime, method),
                      .call = {.inlining = within}));
}

static roost_handle commit_and_call(fixture *test)
{
    const roost_handle handle = commit(test);
    assert_int_equal(call(handle.address, 0), ANSWER);
    roost_builder_reset(test->builder);
    return handle;
}

TEST(each_function_is_the_inliner_of_its_own_copies_however_nested)
{
    const roost_module app = new_module(test, "app");
    const roost_module library = new_module(test, "library");
    const roost_method first = {app, 1};
    const roost_method second = {app, 2};
    const roost_method outer = {library, 1};
    const roost_method inner = {library, 2};
    uint32_t function = add_function(test, first);
    add_copy(test, function, inner, add_copy(test, function, outer, 0));
    add_copy(test, function, inner, 0);
    function = add_function(test, second);
    add_copy(test, function, inner, 0);
    add_copy(test, function, second, 0);
    commit_and_call(test);

    assert_inliners_are(test, inner, first, second);
    assert_inliners_are(test, outer, first);
    assert_inliners_are(test, second, second);
    assert_no_inliners(test, first);
}

TEST(code_without_a_method_is_skipped_but_not_what_it_inlined)
{
    const roost_method none = {0, 9};
    const roost_method inliner = {new_module(test, "app"), 1};
    const roost_method inlinee = {inliner.module, 2};
    add_copy(test, add_function(test, none), inlinee, 0);
    commit_and_call(test);
    assert_no_inliners(test, inlinee);

    const uint32_t function = add_function(test, inliner);
    add_copy(test, function, inlinee, add_copy(test, function, none, 0));
    commit_and_call(test);
    assert_inliners_are(test, inlinee, inliner);
    assert_no_inliners(test, none);
}

TEST(a_pair_outlasts_its_code_and_is_not_repeated_by_the_next)
{
    const roost_method inliner = {new_module(test, "app"), 1};
    const roost_method inlinee = {inliner.module, 2};
    for (int version = 0; version < 3; version++) {
        add_copy(test, add_function(test, inliner), inlinee, 0);
        const roost_handle handle = commit_and_call(test);
        assert_int_equal(roost_method_invalidate(test->runtime, inlinee), 1);
        assert_ok(roost_reclaim(test->runtime));
        assert_true(is_gone(test->runtime, handle));
        assert_inliners_are(test, inlinee, inliner);
    }
}

static void assert_commit_records_nothing(fixture *test, roost_status expected,
                                          roost_method inlinee)
{
    assert_status(roost_builder_commit(test->builder, test->root, NULL), expected);
    assert_no_inliners(test, inlinee);
    roost_builder_reset(test->builder);
}

TEST(a_refused_commit_records_nothing)
{
    const roost_method inliner = {new_module(test, "app"), 1};
    const roost_method inlinee = {inliner.module, 2};
    const roost_method changed = {inliner.module, 3};
    const roost_method unknown = {inliner.module + 1, 3};

    add_copy(test, add_function(test, inliner), inlinee, 0);
    add_copy(test, 0, changed, 0);
    roost_method_invalidate(test->runtime, changed);
    assert_commit_records_nothing(test, ROOST_ERROR_STALE, inlinee);

    add_copy(test, add_function(test, inliner), inlinee, 0);
    add_copy(test, 0, unknown, 0);
    assert_commit_records_nothing(test, ROOST_ERROR_ARGUMENT, inlinee);

    add_copy(test, add_function(test, unknown), inlinee, 0);
    assert_commit_records_nothing(test, ROOST_ERROR_ARGUMENT, inlinee);
}

TEST(a_commit_that_runs_out_of_memory_records_all_its_pairs_or_none)
{
    enum {
        COPIES = 100
    };
    const roost_method inliner = {new_module(test, "app"), COPIES};
    const uint32_t function = add_function(test, inliner);
    for (uint32_t token = 0; token < COPIES; token++) {
        add_copy(test, function, (roost_method){inliner.module, token}, 0);
    }
    size_t granted = 0;
    for (roost_status status = ROOST_ERROR_MEMORY; status == ROOST_ERROR_MEMORY; granted++) {
        allocator_fail(&test->memory, granted, SIZE_MAX);
        status = roost_builder_commit(test->builder, test->root, NULL);
        allocator_recover(&test->memory);
        for (uint32_t token = 0; token < COPIES; token++) {
            assert_inliners(test, (roost_method){inliner.module, token}, &inliner,
                            status == ROOST_OK);
        }
    }
    assert_true(granted > 1);
    assert_int_equal(call(roost_builder_function(test->builder, function).address, 0), ANSWER);
}
