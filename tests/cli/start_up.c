/* A program finds the process as the C start-up code would have left it, and ends the same way. */
#include "harness/expect.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

static process_result compare_process(const char *const *arguments, const char *input)
{
    return expect_same_as_normal(
        (linked_program){"./process", WORDS("process.o"), arguments, input});
}

static process_result compare_exit(const char *way)
{
    return expect_same_as_normal(
        (linked_program){"./exit_order", WORDS("exit_order.o"), WORDS(way), NULL});
}

static void arguments_arrive_unchanged(void **state)
{
    (void)state;
    expect_output(compare_process(WORDS("echo", "", "two words", "--help", "--", "-lz"), NULL),
                  "[][two words][--help][--][-lz]\n");
}

static void the_program_is_named_after_the_first_file(void **state)
{
    (void)state;
    expect_output(RUN(ROOST, "run", "./process.o", "--", "name"), "./process.o process.o\n");
}

static void getopt_is_untouched(void **state)
{
    (void)state;
    process_result result =
        RUN(ROOST, "run", "--eager", "-l", "m", "process.o", "--", "-a", "options", "-b");
    expect_output(result, "from 1: a, up to 2\n");
}

static void the_standard_streams_pass_through(void **state)
{
    (void)state;
    process_result result = compare_process(WORDS("copy"), "one\ntwo\n");
    assert_string_equal(result.output, "one\ntwo\n");
    assert_string_equal(result.errors, "8 bytes\n");
}

static void the_environment_passes_through(void **state)
{
    (void)state;
    assert_int_equal(setenv("BIRD", "wren", 1), 0);
    expect_output(compare_process(WORDS("environment"), NULL), "wren, and main has environ\n");
}

static void the_exit_status_passes_through(void **state)
{
    (void)state;
    assert_int_equal(compare_process(WORDS("return", "37"), NULL).status, 37);
    assert_int_equal(compare_process(WORDS("exit", "255"), NULL).status, 255);
    assert_int_equal(compare_process(WORDS("terminate"), NULL).status, KILLED_BY(SIGTERM));
}

static void a_child_process_installs_code_of_its_own(void **state)
{
    (void)state;
    expect_output(compare_process(WORDS("fork"), NULL), "child, after its handler\nparent\n");
}

static void handlers_and_destructors_run_in_order(void **state)
{
    (void)state;
    const char *start = "early constructor\nconstructor\nmain\n";
    const char *end = "last handler\non_exit handler\nfirst handler\nconstructor's handler\n"
                      "destructor\nlate destructor\n";
    for (const char *const *way = WORDS("return", "exit", "thread"); *way != NULL; way++) {
        process_result result = compare_exit(*way);
        assert_int_equal(strncmp(result.output, start, strlen(start)), 0);
        assert_string_equal(result.output + strlen(start), end);
        assert_int_equal(result.status, 3);
    }
}

static void quick_exit_runs_only_its_own_handlers(void **state)
{
    (void)state;
    assert_string_equal(compare_exit("quick").output,
                        "early constructor\nconstructor\nmain\nquick handler\n");
}

static void counters_are_printed_however_the_program_exits(void **state)
{
    (void)state;
    for (const char *const *way = WORDS("return", "exit"); *way != NULL; way++) {
        process_result result = RUN(ROOST, "run", "--stats", "process.o", "--", *way, "9");
        assert_true(expect_counter(result, "installs") > 0);
        assert_true(expect_counter(result, "bytes.instructions") > 0);
        assert_string_equal(result.output, "");
        assert_int_equal(result.status, 9);
    }
}

static void counters_are_printed_once_if_the_program_forks(void **state)
{
    (void)state;
    process_result result = RUN(ROOST, "run", "--stats", "process.o", "--", "fork");
    const char *first = strstr(result.errors, "heap.used");
    assert_true(first != NULL && strstr(first + 1, "heap.used") == NULL);
}

static void a_program_may_define_malloc(void **state)
{
    (void)state;
    expect_output(expect_same_as_normal(
                      (linked_program){.normal = "./allocator", .files = WORDS("allocator.o")}),
                  "100 of 100 blocks are from the arena\n");
}

static void a_signal_handler_may_make_a_first_call_inside_malloc(void **state)
{
    (void)state;
    process_result result = RUN(ROOST, "run", "interrupted.o"); /* a deadlock if it may not */
    assert_string_equal(result.output, "handled\n");
    assert_int_equal(result.status, 0);
}

static void the_compilers_support_routines_are_there(void **state)
{
    (void)state;
    process_result result =
        expect_same_as_normal((linked_program){.normal = "./support", .files = WORDS("support.o")});
    expect_output(result, "quotient 1099511627776\nproduct -5+10i\nthird 0.333333\n"
                          "count 40000\nprocessor known\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arguments_arrive_unchanged),
        cmocka_unit_test(the_program_is_named_after_the_first_file),
        cmocka_unit_test(getopt_is_untouched),
        cmocka_unit_test(the_standard_streams_pass_through),
        cmocka_unit_test(the_environment_passes_through),
        cmocka_unit_test(the_exit_status_passes_through),
        cmocka_unit_test(a_child_process_installs_code_of_its_own),
        cmocka_unit_test(handlers_and_destructors_run_in_order),
        cmocka_unit_test(quick_exit_runs_only_its_own_handlers),
        cmocka_unit_test(counters_are_printed_however_the_program_exits),
        cmocka_unit_test(counters_are_printed_once_if_the_program_forks),
        cmocka_unit_test(a_program_may_define_malloc),
        cmocka_unit_test(a_signal_handler_may_make_a_first_call_inside_malloc),
        cmocka_unit_test(the_compilers_support_routines_are_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
