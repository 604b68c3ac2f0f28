/* Lua, SQLite and zlib, as the system compiled them, behave as they do when linked normally. */
#include "harness/expect.h"

#define LUA_FILES "lua.o", LUA_ARCHIVE

static process_result compare_lua(const char *const *arguments, const char *input)
{
    return expect_same_as_normal((linked_program){"./lua", WORDS(LUA_FILES), arguments, input});
}

static void lua_runs_a_script_that_uses_every_library(void **state)
{
    (void)state;
    process_result result =
        compare_lua(WORDS(SOURCE_DIRECTORY "/tests/cli/programs/workload.lua"), "12 rest\n");
    assert_int_equal(result.status, 0);
    expect_contains(result.output, "\nfinished\nfinalised\n");
}

static void lua_runs_the_demo(void **state)
{
    (void)state;
    process_result result = compare_lua(WORDS(SOURCE_DIRECTORY "/examples/lua/demo.lua"), NULL);
    assert_int_equal(result.status, 0);
    expect_contains(result.output, "9592 primes");
}

static void lua_reports_an_error(void **state)
{
    (void)state;
    process_result result = compare_lua(WORDS("-e", "error('no luck', 0)"), NULL);
    assert_int_equal(result.status, 1);
    assert_string_equal(result.errors, "lua: no luck\n");
}

static void a_function_has_one_address(void **state)
{
    (void)state;
    const char *chunk = "print(pairs({}) == next); next({}); print(pairs({}) == next)";
    expect_output(compare_lua(WORDS("-e", chunk), NULL), "true\ntrue\n");
}

static void code_is_installed_only_when_it_is_reached(void **state)
{
    (void)state;
    process_result small = RUN(ROOST, "run", "--stats", LUA_FILES, "--", "-e", "print(1)");
    process_result larger =
        RUN(ROOST, "run", "--stats", LUA_FILES, "--", "-e", "print(#string.dump(load('')) > 0)");
    process_result eager =
        RUN(ROOST, "run", "--stats", "--eager", LUA_FILES, "--", "-e", "print(1)");
    assert_string_equal(small.output, "1\n");
    assert_string_equal(larger.output, "true\n");
    assert_string_equal(eager.output, "1\n");

    assert_true(expect_counter(small, "installs") > 0);
    assert_true(expect_counter(small, "installs") < expect_counter(larger, "installs"));
    assert_true(expect_counter(larger, "installs") < expect_counter(eager, "installs"));
    assert_true(expect_counter(small, "resolutions") > 0);
    assert_int_equal(expect_counter(eager, "resolutions"), 0);
}

static void sqlite_answers_queries(void **state)
{
    (void)state;
    process_result result = expect_same_as_normal((linked_program){
        .normal = "./sqlite",
        .files = WORDS("sqlite.o", SQLITE_ARCHIVE),
        .input = file_load(SOURCE_DIRECTORY "/tests/cli/programs/workload.sql").bytes});
    assert_int_equal(result.status, 0);
    expect_contains(result.output, "\nerror: UNIQUE constraint failed");
    expect_contains(result.output, "\nok\nfinished\n");
}

static void zlib_compresses_and_restores(void **state)
{
    (void)state;
    process_result result = expect_same_as_normal(
        (linked_program){.normal = "./zlib", .files = WORDS("zlib.o", ZLIB_ARCHIVE)});
    assert_int_equal(result.status, 0);
    expect_contains(result.output, "level 9");
}

static void an_archive_may_come_before_its_user(void **state)
{
    (void)state;
    expect_output(RUN(ROOST, "run", LUA_ARCHIVE, "lua.o", "--", "-e", "print(6 * 7)"), "42\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lua_runs_a_script_that_uses_every_library),
        cmocka_unit_test(lua_runs_the_demo),
        cmocka_unit_test(lua_reports_an_error),
        cmocka_unit_test(a_function_has_one_address),
        cmocka_unit_test(code_is_installed_only_when_it_is_reached),
        cmocka_unit_test(sqlite_answers_queries),
        cmocka_unit_test(zlib_compresses_and_restores),
        cmocka_unit_test(an_archive_may_come_before_its_user),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
