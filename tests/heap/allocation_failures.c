/* Running out of the client's memory, at every point where that can happen. */
#include "support/entries.h"
#include "support/locks.h"
#include "support/process.h"
#include "support/workload.h"

static void relieve(void *memory)
{
    allocator_recover(memory);
}

static void fail_each_allocation(size_t refused)
{
    const size_t executable = survey_mappings().executable_bytes;
    const size_t descriptors = count_descriptors();
    size_t failures = 0;
    for (size_t granted = 0;; granted++) {
        test_allocator memory;
        allocator_init(&memory);
        allocator_fail(&memory, granted, refused);
        failures += run_workload(&memory.hooks, relieve);
        assert_int_equal(memory.live_blocks, 0);
        if (memory.refusals == 0) {
            break;
        }
    }
    assert_true(failures > 20);
    assert_int_equal(survey_mappings().executable_bytes, executable);
    assert_int_equal(count_descriptors(), descriptors);
}

TEST(failing_each_allocation_in_turn_gives_an_error_and_no_leak)
{
    fail_each_allocation(1);
}

TEST(failing_every_allocation_from_each_onwards_gives_an_error_and_no_leak)
{
    fail_each_allocation(SIZE_MAX);
}

TEST(freeing_and_destroying_need_no_memory)
{
    roost_domain *domain = new_domain(test->root, NULL);
    const roost_module module = new_module(test, "module");
    roost_handle functions[300];
    for (uint32_t i = 0; i < LENGTH_OF(functions); i++) {
        assert_ok(try_install(test->builder, i % 2 ? domain : test->root, i, 0,
                              ROOST_OPTIONS(roost_code_info, .method = {module, i}),
                              &functions[i]));
    }
    roost_entry *entry = new_entry_to(test->root, functions[4].address);

    allocator_exhaust(&test->memory);
    assert_int_equal(call_entry(entry, 0), 4);
    reading(test);
    for (size_t i = 0; i < LENGTH_OF(functions); i += 2) {
        assert_ok(roost_code_free(test->runtime, functions[i]));
    }
    roost_entry_destroy(entry);
    roost_domain_destroy(domain);
    stop_reading(test);
    roost_runtime_trim(test->runtime);
    assert_int_equal(counter_value(test, "heap.used"), 0);
    assert_int_equal(test->memory.refusals, 0);
}

/* The allocator of every test checks that no lock is held. This shows that it could tell. */
TEST(allocator_is_called_between_the_locks_of_a_commit)
{
    emit_return(test->builder);
    const size_t locks = locks_taken();
    const size_t requests = test->memory.requests;
    commit(test);
    assert_true(locks_taken() > locks);
    assert_true(test->memory.requests > requests);
    assert_int_equal(locks_held(), 0);
}
