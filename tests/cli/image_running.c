/* Programs behave from an image as they do from their objects. */
#include "harness/expect.h"
#include "harness/session.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define LUA_FILES WORDS("lua.o", LUA_ARCHIVE)
#define LUA_IMAGE "running-lua.roost"
#define IMAGE "running.o" /* the name does not matter */
#define PIPE_CAPACITY (1 << 20)

static int compile_lua(void **state)
{
    (void)state;
    expect_compiled(LUA_IMAGE, LUA_FILES);
    return 0;
}

static process_result compare(linked_program program)
{
    expect_compiled(IMAGE, program.files);
    return expect_image_same_as_files(IMAGE, program);
}

static void lua_runs_a_script_that_uses_every_library(void **state)
{
    (void)state;
    process_result result = expect_image_same_as_files(
        LUA_IMAGE,
        (linked_program){.files = LUA_FILES,
                         .arguments = WORDS(SOURCE_DIRECTORY "/tests/cli/programs/workload.lua"),
                         .input = "12 rest\n"});
    assert_int_equal(result.status, 0);
    expect_contains(result.output, "\nfinished\nfinalised\n");
}

static void lua_reports_an_error(void **state)
{
    (void)state;
    process_result result = RUN(ROOST, "run", LUA_IMAGE, "--", "-e", "error('no luck', 0)");
    assert_int_equal(result.status, 1);
    assert_string_equal(result.errors, "lua: no luck\n");
}

static void sqlite_answers_queries(void **state)
{
    (void)state;
    process_result result = compare((linked_program){
        .files = WORDS("sqlite.o", SQLITE_ARCHIVE),
        .input = file_load(SOURCE_DIRECTORY "/tests/cli/programs/workload.sql").bytes});
    assert_int_equal(result.status, 0);
    expect_contains(result.output, "\nok\nfinished\n");
}

static void constructors_handlers_and_destructors_run_in_order(void **state)
{
    (void)state;
    process_result result = compare((linked_program){.files = WORDS("exit_order.o")});
    expect_contains(result.output, "early constructor\nconstructor\nmain\n");
    expect_contains(result.output, "destructor\nlate destructor\n");
}

static void the_compilers_support_routines_are_in_the_image(void **state)
{
    (void)state;
    expect_contains(compare((linked_program){.files = WORDS("support.o")}).output,
                    "count 40000\nprocessor known\n");
}

static void the_process_is_as_it_would_be(void **state)
{
    (void)state;
    expect_compiled(IMAGE, WORDS("process-pic.o"));
    expect_output(RUN(ROOST, "run", IMAGE, "--", "name"), IMAGE " " IMAGE "\n");
    expect_output(RUN(ROOST, "run", IMAGE, "--", "-a", "x"), "from 1: a, up to 2\n");
    expect_output(RUN(ROOST, "run", IMAGE, "--", "fork"), "child, after its handler\nparent\n");
    assert_int_equal(RUN(ROOST, "run", IMAGE, "--", "exit", "37").status, 37);
}

static void the_first_call_of_dlerror_finds_its_message(void **state)
{
    (void)state;
    expect_contains(compare((linked_program){.files = WORDS("loader.o")}).output, "libabsent.so");
}

static void main_may_come_from_an_archive(void **state)
{
    (void)state;
    expect_contains(compare((linked_program){.files = WORDS("loader.a")}).output, "libabsent.so");
    expect_contains(compare((linked_program){.files = WORDS("greeting.o", "loader.a")}).output,
                    "libabsent.so");
}

static void libraries_are_chosen_when_the_image_runs(void **state)
{
    (void)state;
    expect_compiled(IMAGE, WORDS("greeter.o"));
    expect_output(RUN(ROOST, "run", "-l:libraries/libgreeting.so.9", IMAGE), "version 9\n");
    expect_output(RUN(ROOST, "run", "-l:libraries/libgreeting.so.10", IMAGE), "version 10\n");
    expect_refusal(RUN(ROOST, "run", IMAGE, "--", "libc"), WORDS(IMAGE, "undefined", "greeting"));
}

static void nothing_is_installed(void **state)
{
    (void)state;
    process_result result =
        RUN(ROOST, "run", "--stats", "--eager", "--no-verify", LUA_IMAGE, "--", "-e", "print(1)");
    assert_string_equal(result.output, "1\n");
    assert_int_equal(expect_counter(result, "installs"), 0);
}

static void what_needs_objects_is_refused(void **state)
{
    (void)state;
    expect_refusal(RUN(ROOST, "run", "--watch", LUA_IMAGE), WORDS(LUA_IMAGE, "--watch"));
    expect_refusal(RUN(ROOST, "run", "greeting.o", LUA_IMAGE),
                   WORDS(LUA_IMAGE, "greeting.o", "mixed"));
    expect_refusal(RUN(ROOST, "run", LUA_IMAGE, "absent.o"), WORDS("absent.o", "No such file"));
    expect_refusal(RUN(ROOST, "run", LUA_IMAGE, LUA_IMAGE), WORDS("only one"));
    expect_refusal(RUN(ROOST, "compile", LUA_IMAGE, "-o", IMAGE),
                   WORDS(LUA_IMAGE, "an image already"));
}

static void an_image_without_main_is_refused(void **state)
{
    (void)state;
    expect_compiled(IMAGE, WORDS("greeting.o"));
    expect_refusal(RUN(ROOST, "run", IMAGE), WORDS(IMAGE, "main"));
}

static process_result run_from_pipe(const char *path)
{
    const file_contents file = file_load(path);
    int ends[2];
    assert_int_equal(pipe2(ends, O_NONBLOCK), 0);
    assert_true(fcntl(ends[1], F_SETPIPE_SZ, PIPE_CAPACITY) >= 0);
    assert_int_equal(write(ends[1], file.bytes, file.size), file.size);
    close(ends[1]);
    char name[32];
    snprintf(name, sizeof name, "/dev/fd/%d", ends[0]);
    const process_result result = RUN(ROOST, "run", name, "--", "echo", "piped");
    close(ends[0]);
    return result;
}

static void an_object_or_an_image_may_come_through_a_pipe(void **state)
{
    (void)state;
    expect_compiled(IMAGE, WORDS("process-pic.o"));
    expect_output(run_from_pipe("process-pic.o"), "[piped]\n");
    expect_output(run_from_pipe(IMAGE), "[piped]\n");
}

/* Without the checksum, most of the old text is still unread when the file is replaced. */
static void a_program_runs_on_while_its_image_is_replaced(void **state)
{
    (void)state;
    const file_contents lua = file_load(LUA_IMAGE);
    file_store(IMAGE, lua.bytes, lua.size);
    const session old = SESSION(ROOST, "run", "--no-verify", IMAGE, "--", "-e",
                                "io.stdout:setvbuf('line') for l in io.lines() do load(l)() end");
    assert_string_equal(session_ask(&old, "print('before')"), "before");
    expect_output(RUN(ROOST, "compile", "greeter.o", "greeting.o", "-o", IMAGE), "");
    assert_string_equal(session_ask(&old, "print((('%5.2f'):format(math.pi):gsub(' ', '~')))"),
                        "~3.14");
    session_finish(&old);
    expect_output(RUN(ROOST, "run", IMAGE), "an object\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lua_runs_a_script_that_uses_every_library),
        cmocka_unit_test(lua_reports_an_error),
        cmocka_unit_test(sqlite_answers_queries),
        cmocka_unit_test(constructors_handlers_and_destructors_run_in_order),
        cmocka_unit_test(the_compilers_support_routines_are_in_the_image),
        cmocka_unit_test(the_process_is_as_it_would_be),
        cmocka_unit_test(the_first_call_of_dlerror_finds_its_message),
        cmocka_unit_test(main_may_come_from_an_archive),
        cmocka_unit_test(libraries_are_chosen_when_the_image_runs),
        cmocka_unit_test(nothing_is_installed),
        cmocka_unit_test(what_needs_objects_is_refused),
        cmocka_unit_test(an_image_without_main_is_refused),
        cmocka_unit_test(an_object_or_an_image_may_come_through_a_pipe),
        cmocka_unit_test(a_program_runs_on_while_its_image_is_replaced),
    };
    return cmocka_run_group_tests(tests, compile_lua, NULL);
}
