/* The consistency checker notices damage. Every other test relies on that. The damage is done
 * through pointers that a client may only read, and is undone afterwards. */
#include "support/test.h"

static void assert_corrupt(fixture *test)
{
    roost_fail(ROOST_ERROR_CLIENT, "stale message");
    assert_status(roost_runtime_verify(test->runtime), ROOST_ERROR_CORRUPT);
    assert_lacks(roost_error_message(), "stale message");
}

TEST(counter_that_disagrees_with_the_code_is_noticed)
{
    static const char *const names[] = {"installs", "removals", "heap.used", "heap.resident"};
    install(test, 1);
    for (size_t i = 0; i < LENGTH_OF(names); i++) {
        roost_counter *counter = (roost_counter *)roost_counter_find(test->runtime, names[i]);
        roost_counter_add(counter, ROOST_GRANULE);
        assert_corrupt(test);
        roost_counter_add(counter, -ROOST_GRANULE);
    }
}

TEST(table_that_disagrees_with_the_code_is_noticed_and_the_code_named)
{
    emit_load_absolute(test->builder, roost_to_object(0x1230));
    const uintptr_t address = commit(test).address;
    size_t count;
    uintptr_t *object = (uintptr_t *)roost_unit_objects(record_at(test, address), &count);
    *object += 8;
    assert_corrupt(test);
    *object -= 8;
    char text[32];
    snprintf(text, sizeof text, "%zx", (size_t)address);
    assert_contains(roost_error_message(), text);
}
