/* Runs the registered tests, and reports what the checks of test.h find. */
#include "harness/test.h"

#include <errno.h>

#define MOST_TESTS 64

static struct CMUnitTest tests[MOST_TESTS];
static size_t test_count;

static int set_up(void **state)
{
    (void)state;
    rig_open();
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    rig_close();
    return 0;
}

void register_test(const char *name, CMUnitTestFunction body)
{
    ensure(test_count < MOST_TESTS);
    tests[test_count++] = (struct CMUnitTest){name, body, set_up, tear_down, NULL};
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (!strstr(text, part)) {
        (void)fprintf(stderr, "\"%s\" is missing from:\n%s\n", part, text);
        _fail(file, line);
    }
}

void check_status(roost_status actual, roost_status expected, const char *first, const char *second,
                  const char *file, int line)
{
    if (actual != expected) {
        print_error("the status is %d, not %d; the last message is \"%s\"\n", (int)actual,
                    (int)expected, roost_error_message());
        _fail(file, line);
    }
    check_contains(roost_error_message(), first, file, line);
    check_contains(roost_error_message(), second, file, line);
}

void abandon(const char *condition, const char *file, int line)
{
    (void)fprintf(stderr, "%s:%d: %s does not hold; the last message is \"%s\"\n", file, line,
                  condition, roost_error_message());
    abort();
}

int main(int count, char **arguments)
{
    if (count > 1) {
        cmocka_set_test_filter(arguments[1]);
    }
    const char *name = program_invocation_short_name;
    return _cmocka_run_group_tests(name, tests, test_count, NULL, NULL) == 0 ? 0 : 1;
}
