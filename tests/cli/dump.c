/* What roost dump lists. The layout is free to change, so these tests look only for its parts. */
#include "harness/expect.h"

#include <string.h>

static void expect_listing(process_result result, const char *const *parts)
{
    assert_string_equal(result.errors, "");
    assert_int_equal(result.status, 0);
    for (; *parts != NULL; parts++) {
        expect_contains(result.output, *parts);
    }
}

static void lists_sections_functions_and_instructions(void **state)
{
    (void)state;
    expect_listing(RUN(ROOST, "dump", "greeting.o"),
                   WORDS("greeting.o", ".text", ".rodata", "gnu_get_libc_release", " ret\n"));
}

static void names_the_targets_of_relocations_even_if_undefined(void **state)
{
    (void)state;
    expect_listing(RUN(ROOST, "dump", "zlib.o"), WORDS("main", "printf", "compress2"));
}

static void lists_every_member_of_an_archive(void **state)
{
    (void)state;
    expect_listing(RUN(ROOST, "dump", ZLIB_ARCHIVE),
                   WORDS("adler32.o", "gzwrite.o", "deflateBound", "inflateBackEnd"));
}

static void lists_several_files(void **state)
{
    (void)state;
    expect_listing(RUN(ROOST, "dump", "lua.o", LUA_ARCHIVE),
                   WORDS("lua.o", "lvm.o", "luaV_execute"));
}

static void runs_none_of_the_code(void **state)
{
    (void)state;
    process_result result = RUN(ROOST, "dump", "exit_order.o");
    expect_listing(result, WORDS("construct_early"));
    assert_null(strstr(result.output, "early constructor\n"));
    assert_null(strstr(result.output, "late destructor\n"));
}

static void lost_output_is_an_error(void **state)
{
    (void)state;
    expect_refusal(process_run((process_request){.words = WORDS(ROOST, "dump", "greeting.o"),
                                                 .output_file = "/dev/full"}),
                   WORDS("writ"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_sections_functions_and_instructions),
        cmocka_unit_test(names_the_targets_of_relocations_even_if_undefined),
        cmocka_unit_test(lists_every_member_of_an_archive),
        cmocka_unit_test(lists_several_files),
        cmocka_unit_test(runs_none_of_the_code),
        cmocka_unit_test(lost_output_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
