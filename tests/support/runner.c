/* The main function of every core test program, and the reporting behind test.h's checks. */
#include "support/policy.h"
#include "support/test.h"

#include <errno.h>
#include <unistd.h>

#define MOST_TESTS 128
#define EXIT_SKIPPED 77 /* CTest's SKIP_RETURN_CODE */

static struct CMUnitTest tests[MOST_TESTS];
static test_body *bodies[MOST_TESTS];
static size_t test_count;

/* Not on the stack: a failed assertion unwinds it while the runtime still points here. */
static fixture current;

static void run_with_fixture(void **state)
{
    test_body *const *body = *state;
    fixture_open(&current);
    (*body)(&current);
    fixture_close(&current);
}

void register_test(const char *name, test_body *body)
{
    ensure(test_count < MOST_TESTS);
    bodies[test_count] = body;
    tests[test_count] = (struct CMUnitTest){
        .name = name, .test_func = run_with_fixture, .initial_state = &bodies[test_count]};
    test_count++;
}

void skip_because(const char *reason)
{
    print_message("skipped: %s\n", reason);
    fixture_close(&current);
    skip();
    abort();
}

void fail_status(roost_status actual, roost_status expected, const char *call, const char *file,
                 int line)
{
    print_error("%s gave status %d, not %d; the last message is \"%s\"\n", call, (int)actual,
                (int)expected, roost_error_message());
    _fail(file, line);
    abort();
}

void check_contains(const char *text, const char *part, bool expected, const char *file, int line)
{
    if ((strstr(text, part) != NULL) != expected) {
        fprintf(stderr, "\"%s\" is %s:\n%s\n", part, expected ? "missing from" : "in", text);
        _fail(file, line);
    }
}

void abort_with(const char *message)
{
    const ssize_t written = write(STDERR_FILENO, message, strlen(message));
    (void)written;
    abort();
}

int main(int argument_count, char **arguments)
{
    const char *policy = getenv("ROOST_TEST_POLICY");
    if (policy && !policy_impose(policy)) {
        print_message("skipped: this system cannot impose the policy %s\n", policy);
        return EXIT_SKIPPED;
    }
    if (argument_count > 1) {
        cmocka_set_test_filter(arguments[1]);
    }
    const int failures =
        _cmocka_run_group_tests(program_invocation_short_name, tests, test_count, NULL, NULL);
    return failures == 0 && test_count != 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
