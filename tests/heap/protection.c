/* No page is writable and executable, and none stops being executable while it runs. */
#include "support/entries.h"
#include "support/process.h"

#include <sched.h>

TEST(no_mapping_is_both_writable_and_executable)
{
    const mapping_census before = survey_mappings();
    const roost_label data = add_word(test->builder, ROOST_SECTION_DATA, 1);
    emit_load_word(test->builder, roost_to_label(data));
    emit_return(test->builder);
    const roost_handle function = commit(test);
    const roost_entry *entry = new_entry_to(test->root, function.address);
    assert_int_equal(call_entry(entry, 0), 1);
    assert_ok(roost_code_free(test->runtime, install(test, 2)));

    assert_true(has_permission(function.address, 'x'));
    assert_false(has_permission(function.address, 'w'));
    assert_false(has_permission(roost_entry_address(entry), 'w'));
    assert_true(survey_mappings().executable > before.executable);
    assert_int_equal(survey_mappings().writable_and_executable, 0);
}

TEST(back_end_is_the_one_asked_for_or_the_best_allowed)
{
    const char *policy = getenv("ROOST_TEST_POLICY");
    const bool dual_is_denied = policy && strcmp(policy, "no-shared-code") == 0;
    const roost_backend best = dual_is_denied ? ROOST_BACKEND_PRIVATE : ROOST_BACKEND_DUAL;
    assert_int_equal(roost_runtime_backend(test->runtime),
                     chosen_backend() == ROOST_BACKEND_AUTOMATIC ? best : chosen_backend());

    roost_runtime *dual = NULL;
    assert_status(roost_runtime_create(
                      ROOST_OPTIONS(roost_runtime_options, .backend = ROOST_BACKEND_DUAL), &dual),
                  dual_is_denied ? ROOST_ERROR_SYSTEM : ROOST_OK);
    roost_runtime_destroy(dual);
}

typedef struct neighbour {
    uintptr_t entry; /* leads to a function that returns 1, or to one that returns 2 */
    _Atomic size_t calls;
    _Atomic bool stop;
} neighbour;

static void *keep_calling(void *argument)
{
    neighbour *running = argument;
    while (!running->stop) {
        const uint64_t result = call(running->entry, 0);
        ensure(result == 1 || result == 2);
        running->calls++;
    }
    return NULL;
}

TEST(installs_frees_and_rebinding_proceed_while_neighbours_on_the_page_run)
{
    const uintptr_t targets[] = {install(test, 1).address, install(test, 2).address};
    roost_entry *entry = new_entry_to(test->root, targets[0]);
    static neighbour running;
    running.entry = roost_entry_address(entry);
    const pthread_t thread = start_thread(keep_calling, &running);

    size_t shared_the_page = 0;
    for (uint32_t round = 0; round < 8; round++) {
        for (const size_t seen = running.calls; running.calls == seen;) {
            sched_yield();
        }
        roost_handle functions[100];
        for (uint32_t i = 0; i < LENGTH_OF(functions); i++) {
            functions[i] = install(test, round + i);
            ensure(call(functions[i].address, 0) == round + i);
            shared_the_page += functions[i].address / page_bytes() == targets[0] / page_bytes();
            roost_entry_bind(entry, i % 3 == 2 ? 0 : targets[i % 3]);
        }
        for (size_t i = 0; i < LENGTH_OF(functions); i++) {
            ensure(roost_code_free(test->runtime, functions[i]) == ROOST_OK);
        }
        roost_runtime_trim(test->runtime);
    }
    running.stop = true;
    join_thread(thread);
    assert_true(shared_the_page >= 100);
}
