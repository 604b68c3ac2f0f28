/* Which shared libraries a program gets its symbols from. libraries/ has two versions of
 * libgreeting, and the tests add linker scripts beside them. */
#include "harness/expect.h"

#include <stdlib.h>
#include <string.h>

static int use_the_test_libraries(void **state)
{
    (void)state;
    return setenv("LD_LIBRARY_PATH", "libraries", 1);
}

static void store_text(const char *path, const char *text)
{
    file_store(path, text, strlen(text));
}

static void a_system_library_supplies_symbols(void **state)
{
    (void)state;
    process_result normal = RUN("./zlib");
    expect_contains(normal.output, "level 9");
    expect_output(RUN(ROOST, "run", "-l", "z", "zlib.o"), normal.output);
    expect_output(RUN(ROOST, "run", "zlib.o", "-lz"), normal.output);
}

static void the_commands_own_libraries_stay_hidden(void **state)
{
    (void)state;
    const char *object = "uses_command_libraries.o";
    expect_refusal(RUN(ROOST, "run", "zlib.o"), WORDS("zlib.o", "undefined"));
    expect_output(RUN(ROOST, "run", object), "zlib 0, libelf 0, Capstone 0, Roost 0\n");
    expect_output(RUN(ROOST, "run", "-lz", "-lcapstone", object),
                  "zlib 1, libelf 0, Capstone 1, Roost 0\n");
}

static void the_highest_version_stands_in_for_a_missing_link(void **state)
{
    (void)state;
    expect_output(RUN(ROOST, "run", "-lgreeting", "greeter.o"), "version 10\n");
}

static void a_file_can_be_named_exactly(void **state)
{
    (void)state;
    expect_output(RUN(ROOST, "run", "-l:libgreeting.so.9", "greeter.o"), "version 9\n");
    expect_output(RUN(ROOST, "run", "-l", ":libraries/libgreeting.so.9", "greeter.o"),
                  "version 9\n");
}

static void the_first_library_wins(void **state)
{
    (void)state;
    expect_output(RUN(ROOST, "run", "-l:libgreeting.so.9", "-lgreeting", "greeter.o"),
                  "version 9\n");
}

static void a_file_wins_over_a_library(void **state)
{
    (void)state;
    expect_output(RUN(ROOST, "run", "-lgreeting", "greeter.o", "greeting.o"), "an object\n");
}

static void a_library_wins_over_libc(void **state)
{
    (void)state;
    expect_output(RUN(ROOST, "run", "-lz", "-lgreeting", "greeter.o", "--", "libc"),
                  "version 10\n");
}

static void a_linker_script_leads_to_its_libraries(void **state)
{
    (void)state;
    store_text("libraries/libinner.so", "/* Not libabsent.so. */\n"
                                        "GROUP ( libstatic.a AS_NEEDED ( libgreeting.so.9 ) )\n");
    store_text("libraries/libouter.so", "INPUT(-lm, -linner)\n");
    expect_output(RUN(ROOST, "run", "-louter", "greeter.o"), "version 9\n");
}

static void the_usual_names_of_glibc_are_accepted(void **state)
{
    (void)state;
    expect_output(
        RUN(ROOST, "run", "-lc", "-lm", "-lpthread", "-ldl", "-lrt", "greeter.o", "greeting.o"),
        "an object\n");
}

static void a_symbol_may_name_its_version(void **state)
{
    (void)state;
    expect_output(RUN(ROOST, "run", "versioned.o"), "versioned\n");
}

static void an_unusable_library_is_refused(void **state)
{
    (void)state;
    store_text("libraries/libcircle.so", "INPUT(-lcircle)\n");
    store_text("libraries/libprose.so", "This is no library.\n");
    expect_refusal(RUN(ROOST, "run", "-labsent", "greeter.o"), WORDS("libabsent.so"));
    expect_refusal(RUN(ROOST, "run", "-lcircle", "greeter.o"), WORDS("libcircle.so", "nested"));
    expect_refusal(RUN(ROOST, "run", "-lprose", "greeter.o"), WORDS("libprose.so", "cannot load"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_system_library_supplies_symbols),
        cmocka_unit_test(the_commands_own_libraries_stay_hidden),
        cmocka_unit_test(the_highest_version_stands_in_for_a_missing_link),
        cmocka_unit_test(a_file_can_be_named_exactly),
        cmocka_unit_test(the_first_library_wins),
        cmocka_unit_test(a_file_wins_over_a_library),
        cmocka_unit_test(a_library_wins_over_libc),
        cmocka_unit_test(a_linker_script_leads_to_its_libraries),
        cmocka_unit_test(the_usual_names_of_glibc_are_accepted),
        cmocka_unit_test(a_symbol_may_name_its_version),
        cmocka_unit_test(an_unusable_library_is_refused),
    };
    return cmocka_run_group_tests(tests, use_the_test_libraries, NULL);
}
