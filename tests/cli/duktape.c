/* Duktape behaves as it does when linked normally, whichever way it was compiled. */
#include "harness/expect.h"

#include <limits.h>
#include <stdio.h>

#define VARIANT_COUNT (sizeof variants / sizeof *variants)

static char *const variants[] = {DUKTAPE_VARIANTS};

static void runs_the_workload(void **state)
{
    const char *variant = *state;
    char normal[PATH_MAX];
    char object[PATH_MAX];
    snprintf(normal, sizeof normal, "./duktape-%s", variant);
    snprintf(object, sizeof object, "%s/%s.o", DUKTAPE_OBJECTS, variant);
    process_result result = expect_same_as_normal((linked_program){
        .normal = normal,
        .files = WORDS("duktape.o", object),
        .input = file_load(SOURCE_DIRECTORY "/tests/cli/programs/workload.js").bytes});
    assert_string_equal(result.errors, "");
    assert_int_equal(result.status, 0);
    expect_contains(result.output, "\nfinished\n");
}

int main(void)
{
    struct CMUnitTest tests[VARIANT_COUNT];
    for (size_t index = 0; index < VARIANT_COUNT; index++) {
        tests[index] = (struct CMUnitTest){.name = variants[index],
                                           .test_func = runs_the_workload,
                                           .initial_state = variants[index]};
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
