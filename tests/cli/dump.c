/* What roost dump lists. The layout is free to change, so these tests look only for its parts. */
#include "harness/expect.h"

#include <stdio.h>
#include <stdlib.h>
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

static void lists_frame_rules_safepoints_and_handlers(void **state)
{
    (void)state;
    expect_listing(RUN(ROOST, "dump", "guarded.o"),
                   WORDS("frame cfa=", "safepoint [", "try for ", "handler of clause 0: catch"));
}

static void lists_only_safepoints_at_the_offsets_that_llvm_readobj_gives(void **state)
{
    (void)state;
    static const char *const functions[] = {"guarded", "guarded", "rootless"};
    static const char label[] = "instruction offset: ";
    process_result result = RUN(ROOST, "dump", "--safepoints", "greeting.o", "guarded.o");
    expect_listing(result, WORDS("sp+"));
    FILE *maps = fopen("guarded.maps", "r");
    assert_non_null(maps);
    const char *listed = result.output;
    size_t count = 0;
    for (char line[256]; fgets(line, sizeof line, maps) != NULL;) {
        const char *offset = strstr(line, label);
        if (offset != NULL) {
            char start[64];
            snprintf(start, sizeof start, "%s+0x%lx", functions[count++ % 3],
                     strtoul(offset + strlen(label), NULL, 10));
            assert_int_equal(strcspn(listed, " \n"), strlen(start));
            assert_memory_equal(listed, start, strlen(start));
            listed += strcspn(listed, "\n");
            assert_int_equal(*listed++, '\n');
        }
    }
    fclose(maps);
    assert_int_equal(count, 3);
    assert_string_equal(listed, "");
}

static void files_without_stack_maps_have_no_safepoints(void **state)
{
    (void)state;
    process_result result = RUN(ROOST, "dump", "--safepoints", ZLIB_ARCHIVE);
    assert_int_equal(result.status, 0);
    assert_string_equal(result.errors, "");
    assert_string_equal(result.output, "");
}

static void lost_output_is_an_error(void **state)
{
    (void)state;
    expect_refusal(process_run((process_request){.words = WORDS(ROOST, "dump", "greeting.o"),
                                                 .output_file = "/dev/full"}),
                   WORDS("writ"));
    expect_refusal(
        process_run((process_request){.words = WORDS(ROOST, "dump", "--safepoints", "guarded.o"),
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
        cmocka_unit_test(lists_frame_rules_safepoints_and_handlers),
        cmocka_unit_test(lists_only_safepoints_at_the_offsets_that_llvm_readobj_gives),
        cmocka_unit_test(files_without_stack_maps_have_no_safepoints),
        cmocka_unit_test(lost_output_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
