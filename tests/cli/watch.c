/* roost run --watch, as builds replace the objects of a running program. The program answers with
 * its version in hundreds, and the number of answers so far. */
#include "harness/expect.h"
#include "harness/session.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define DIRECTORY "watched/running"
#define MAIN "watched/main.o"
#define PART "watched/running/part.o"
#define ELSEWHERE "watched/elsewhere.o"

static const char *const compilers[] = {"gcc", "clang"};
static const char *compiler;
static session program;

static file_contents load_build(const char *variant, const char *build)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "watched/%s/%s.o", variant, build);
    return file_load(path);
}

static void store_build(const char *path, const char *variant, const char *build)
{
    const file_contents contents = load_build(variant, build);
    file_store(path, contents.bytes, contents.size);
}

static void build(const char *path, const char *name)
{
    store_build(path, compiler, name);
}

static void expect_answer(const char *answer)
{
    assert_string_equal(session_ask(&program, ""), answer);
}

static void expect_report(const char *line)
{
    assert_string_equal(session_line(program.errors), line);
}

static void expect_new_version(void)
{
    expect_report("roost: " PART ": reloaded");
    expect_report("roost: " PART ": replaced version");
}

static void expect_complaint(const char *cause)
{
    const char *line = session_line(program.errors);
    expect_contains(line, "roost: " PART ": ");
    expect_contains(line, cause);
    expect_contains(line, "the program runs on with its old code");
}

static void lay_out(const char *name)
{
    compiler = name;
    mkdir(DIRECTORY, 0755);
    unlink(PART);
    unlink(ELSEWHERE);
    build(MAIN, "main-1");
    build(PART, "part-1");
}

static void start(const char *argument)
{
    program = SESSION(ROOST, "run", "--watch", MAIN, PART, "--", argument);
    expect_answer("101");
}

static void reloads_a_rewritten_object_while_a_thread_runs_it(void **state)
{
    (void)state;
    for (size_t index = 0; index < sizeof compilers / sizeof *compilers; index++) {
        lay_out(compilers[index]);
        start("spin");
        build(PART, "part-2");
        expect_new_version();
        expect_answer("202");
        build(PART, "part-2");
        expect_report("roost: " PART ": reloaded, and nothing changed");
        expect_answer("203");
        session_finish(&program);
    }
}

static void follows_every_way_of_replacing_a_file(void **state)
{
    (void)state;
    lay_out("gcc");
    start("");

    build(ELSEWHERE, "part-2");
    assert_int_equal(rename(ELSEWHERE, PART), 0);
    expect_new_version();
    expect_answer("202");

    assert_int_equal(unlink(PART), 0);
    build(PART, "part-1");
    expect_new_version();
    expect_answer("103");

    build(ELSEWHERE, "part-2");
    assert_int_equal(unlink(PART), 0);
    assert_int_equal(link(ELSEWHERE, PART), 0);
    expect_new_version();
    expect_answer("204");

    assert_int_equal(unlink(PART), 0);
    assert_int_equal(rmdir(DIRECTORY), 0);
    expect_answer("205");
    assert_int_equal(mkdir(DIRECTORY ".new", 0755), 0);
    build(DIRECTORY ".new/part.o", "part-1");
    assert_int_equal(rename(DIRECTORY ".new", DIRECTORY), 0);
    expect_new_version();
    expect_answer("106");
    session_finish(&program);
}

static void follows_a_symbolic_link(void **state)
{
    (void)state;
    lay_out("gcc");
    assert_int_equal(rename(PART, ELSEWHERE), 0);
    assert_int_equal(symlink("../elsewhere.o", PART), 0);
    start("");
    build(ELSEWHERE, "part-2");
    expect_new_version();
    expect_answer("202");
    session_finish(&program);
}

/* The report on the other object shows that the watcher has seen the first half, and left it. */
static void waits_for_a_slow_writer_to_close_the_file(void **state)
{
    (void)state;
    lay_out("gcc");
    start("");
    const file_contents whole = load_build(compiler, "part-2");
    const size_t half = whole.size / 2;
    const int file = open(PART, O_WRONLY | O_TRUNC | O_CLOEXEC);
    assert_int_equal(write(file, whole.bytes, half), half);
    build(MAIN, "main-1");
    expect_report("roost: " MAIN ": reloaded, and nothing changed");
    expect_answer("102");
    assert_int_equal(write(file, whole.bytes + half, whole.size - half), whole.size - half);
    close(file);
    expect_new_version();
    expect_answer("203");
    session_finish(&program);
}

static void reloads_once_for_a_file_that_is_renamed_before_it_is_closed(void **state)
{
    (void)state;
    lay_out("gcc");
    start("");
    const file_contents whole = load_build(compiler, "part-2");
    const int file = open(ELSEWHERE, O_WRONLY | O_CREAT | O_CLOEXEC, 0644);
    assert_int_equal(write(file, whole.bytes, whole.size), whole.size);
    assert_int_equal(rename(ELSEWHERE, PART), 0);
    expect_new_version();
    close(file);
    build(MAIN, "main-1");
    expect_report("roost: " MAIN ": reloaded, and nothing changed");
    expect_answer("202");
    session_finish(&program);
}

static void reports_bad_builds_and_runs_on_until_a_good_one(void **state)
{
    (void)state;
    lay_out("gcc");
    start("");
    const file_contents whole = load_build(compiler, "part-2");
    file_store(PART, whole.bytes, whole.size / 2);
    expect_complaint("truncated");
    expect_answer("102");
    file_store(PART, "", 0);
    expect_complaint("empty");
    build(PART, "part-3");
    expect_complaint("undefined symbol 'supply'");
    expect_answer("103");
    build(PART, "part-4");
    expect_complaint("the size of variable 'calls' changed from 4 to 8 bytes");
    expect_answer("104");
    store_build(PART, "plain", "part-2");
    expect_complaint("-ffunction-sections -fdata-sections");
    build(PART, "part-2");
    expect_new_version();
    expect_answer("205");
    session_finish(&program);
}

static void loads_a_refused_build_once_another_object_supplies_its_symbol(void **state)
{
    (void)state;
    lay_out("gcc");
    start("");
    build(PART, "part-3");
    expect_complaint("undefined symbol 'supply'");
    build(MAIN, "main-2");
    expect_report("roost: " MAIN ": reloaded");
    expect_report("roost: " PART ": reloaded");
    expect_report("roost: " MAIN ": added supply");
    expect_report("roost: " PART ": replaced answer, version");
    expect_answer("402");
    session_finish(&program);
}

static void names_functions_elsewhere_that_hold_an_old_inlined_copy(void **state)
{
    (void)state;
    for (size_t index = 0; index < sizeof compilers / sizeof *compilers; index++) {
        lay_out(compilers[index]);
        start("");
        build(PART, "part-5");
        expect_report("roost: " PART ": reloaded");
        expect_report("roost: " PART ": replaced discount");
        expect_report("roost: " MAIN ": an old inlined copy of rebate may still be in reply");
        assert_string_equal(session_ask(&program, "rebate"), "0");
        session_finish(&program);
    }
}

static void lets_a_forked_child_run_the_new_code_and_exit(void **state)
{
    (void)state;
    lay_out("gcc");
    setenv("LSAN_OPTIONS", "detect_leaks=0", true); /* it cannot check the child of threads */
    start("");
    unsetenv("LSAN_OPTIONS");
    build(PART, "part-2");
    expect_new_version();
    assert_string_equal(session_ask(&program, "fork"), "2");
    session_finish(&program);
}

static void says_which_flags_an_object_lacks(void **state)
{
    (void)state;
    lay_out("gcc");
    store_build(PART, "plain", "part-2");
    expect_refusal(RUN(ROOST, "run", "--watch", MAIN, PART),
                   WORDS(PART, "-ffunction-sections", "-fdata-sections", "-fno-ipa-ra"));
    store_build(PART, "bare", "part-1");
    start("");
    expect_contains(session_line(program.errors), PART ": no debug information; compile with -g");
    session_finish(&program);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reloads_a_rewritten_object_while_a_thread_runs_it),
        cmocka_unit_test(follows_every_way_of_replacing_a_file),
        cmocka_unit_test(follows_a_symbolic_link),
        cmocka_unit_test(waits_for_a_slow_writer_to_close_the_file),
        cmocka_unit_test(reloads_once_for_a_file_that_is_renamed_before_it_is_closed),
        cmocka_unit_test(reports_bad_builds_and_runs_on_until_a_good_one),
        cmocka_unit_test(loads_a_refused_build_once_another_object_supplies_its_symbol),
        cmocka_unit_test(names_functions_elsewhere_that_hold_an_old_inlined_copy),
        cmocka_unit_test(lets_a_forked_child_run_the_new_code_and_exit),
        cmocka_unit_test(says_which_flags_an_object_lacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
