/* roost inliners and roost symbolize, on small objects and on what people type. */
#include "harness/expect.h"
#include "harness/oracle.h"

#include <stdio.h>
#include <string.h>

#define PC_COUNT 500
#define UNKNOWN_CHAIN "??\n??:0:0\n\n"

static process_result symbolize(const char *file, const char *input)
{
    return process_run((process_request){.words = WORDS(ROOST, "symbolize", file), .input = input});
}

static void expect_same_chains(const char *name, const char *part)
{
    char object[64];
    char linked[64];
    snprintf(object, sizeof object, "inlined-%s.o", name);
    snprintf(linked, sizeof linked, "inlined-%s.so", name);
    expect_contains(oracle_expect_same_chains(object, linked, PC_COUNT), part);
}

static void chains_of_c_agree_with_llvm_symbolizer_in_dwarf_4(void **state)
{
    (void)state;
    expect_same_chains("first", "\nhelper\n");
    expect_same_chains("second", "\nhelper\n");
}

static void names_of_cxx_agree_with_llvm_symbolizer(void **state)
{
    (void)state;
    expect_same_chains("gxx", "\nint shapes::twice<long>(long)\n");
    expect_same_chains("clangxx", "\nshapes::square::area() const\n");
}

static void names_of_rust_agree_with_llvm_symbolizer(void **state)
{
    (void)state;
    if (!HAS_RUST) {
        skip();
    }
    expect_same_chains("rust", "::weigh");
    const process_result plain = RUN(ROOST, "inliners", "weigh", "inlined-rust.o");
    expect_contains(plain.output, "inlined::total");
    expect_output(RUN(ROOST, "inliners", "inlined::add", "inlined-rust.o"), plain.output);
}

static void inliners_are_sorted_across_files_and_members_and_named_as_in_the_source(void **state)
{
    (void)state;
    const char *expected = "cloned\nfirst_cold\nfirst_static\nhelper\nsecond_static\n";
    expect_output(RUN(ROOST, "inliners", "from_header", "inlined-second.o", "inlined-first.o"),
                  expected);
    expect_output(RUN(ROOST, "inliners", "from_header", "inlined.a"), expected);
    expect_output(RUN(ROOST, "inliners", "from_header", "inlined.a", "inlined-first.o"), expected);
    expect_output(RUN(ROOST, "inliners", "from", "inlined.a"), "");
}

static void a_cxx_inlinee_may_be_named_plainly_or_in_full(void **state)
{
    (void)state;
    const char *plus = "shapes::square::operator+(int) const\n";
    const char *both = "shapes::square::operator+(int) const\nshapes::widen(long)\n";
    for (const char *const *file = WORDS("inlined-gxx.o", "inlined-clangxx.o"); *file; file++) {
        expect_output(RUN(ROOST, "inliners", "scale", *file), both);
        expect_output(RUN(ROOST, "inliners", "shapes::scale", *file), both);
        expect_output(RUN(ROOST, "inliners", "shapes::twice", *file), both);
        expect_output(RUN(ROOST, "inliners", "twice", *file), both);
        expect_output(RUN(ROOST, "inliners", "shapes::scale(int)", *file), plus);
        expect_output(RUN(ROOST, "inliners", "_ZN6shapes5scaleEi", *file), plus);
        expect_output(RUN(ROOST, "inliners", "shapes::square", *file), "");
    }
}

static void a_place_may_be_written_as_people_and_tools_do(void **state)
{
    (void)state;
    const process_result plain = symbolize("inlined.a", "first_static+0xc\n");
    expect_contains(plain.output, "/first.c:");
    const char *const *input =
        WORDS("first_static+0xc", "\ufefffirst_static+0xc\r\n", " first_static + 0X0C\t\n",
              "\n# a comment\nfirst_static+12\n\n", "<first_static+12>\n", "\"first_static+0xc\"\n",
              "first_static+0xc/0x20\n", "first_static\u00a0+0xc\n");
    for (; *input != NULL; input++) {
        expect_output(symbolize("inlined.a", *input), plain.output);
    }
    expect_output(symbolize("inlined.a", "first_static\n"),
                  symbolize("inlined.a", "first_static+0x0\n").output);
    expect_output(symbolize("inlined-gxx.o", "shapes::square::operator+(int) const\n"),
                  symbolize("inlined-gxx.o", "_ZNK6shapes6squareplEi+0\n").output);
    expect_output(symbolize("inlined.a", ""), "");
}

static void expect_bad_line(const char *line, const char *cause)
{
    char text[1024];
    snprintf(text, sizeof text, "first_static\n%s\nfirst_static\n", line);
    const process_result result = symbolize("inlined.a", text);
    const char *good = symbolize("inlined.a", "first_static\n").output;
    snprintf(text, sizeof text, "%s" UNKNOWN_CHAIN "%s", good, good);
    assert_string_equal(result.output, text);
    expect_contains(result.errors, "roost: line 2: ");
    expect_contains(result.errors, cause);
    assert_int_equal(result.status, EXIT_ERROR);
}

static void a_bad_line_is_reported_and_the_others_are_answered(void **state)
{
    (void)state;
    expect_bad_line("absent+0x4", "inlined.a has no function 'absent'");
    expect_bad_line("first_helper", "no function 'first_helper'");
    expect_bad_line("first_static+0x1000", "past the end of 'first_static'");
    expect_bad_line("first_static+0x10000000000000000", "too large");
    expect_bad_line("first_static+1c", "no number");
    expect_bad_line("first_static+", "no number");
    expect_bad_line("first_static+010", "leading zero");
    expect_bad_line("0x401000", "function+0xOFFSET");
}

static void a_name_of_two_functions_is_ambiguous(void **state)
{
    (void)state;
    const process_result result = symbolize("inlined-twice.a", "helper+0x0\n");
    assert_string_equal(result.output, UNKNOWN_CHAIN);
    expect_contains(result.errors, "'helper' is ambiguous");
    assert_int_equal(result.status, EXIT_ERROR);
}

static void a_file_without_debug_information_is_told_to_compile_with_g(void **state)
{
    (void)state;
    expect_refusal(RUN(ROOST, "inliners", "helper", "inlined.a", "inlined-plain.o"),
                   WORDS("inlined-plain.o", "compile with -g"));
    expect_refusal(symbolize("inlined-plain.o", "second_static\n"),
                   WORDS("inlined-plain.o", "compile with -g"));
    expect_refusal(symbolize(ZLIB_ARCHIVE, "inflate\n"), WORDS("libz.a", "compile with -g"));
}

static void the_operands_are_checked(void **state)
{
    (void)state;
    const process_result nameless = RUN(ROOST, "inliners", "inlined.a");
    expect_contains(nameless.errors, "needs a NAME and a FILE");
    assert_int_equal(nameless.status, EXIT_USAGE);
    const process_result crowded = RUN(ROOST, "symbolize", "inlined.a", "helper+0x0");
    expect_contains(crowded.errors, "one FILE");
    assert_int_equal(crowded.status, EXIT_USAGE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chains_of_c_agree_with_llvm_symbolizer_in_dwarf_4),
        cmocka_unit_test(names_of_cxx_agree_with_llvm_symbolizer),
        cmocka_unit_test(names_of_rust_agree_with_llvm_symbolizer),
        cmocka_unit_test(inliners_are_sorted_across_files_and_members_and_named_as_in_the_source),
        cmocka_unit_test(a_cxx_inlinee_may_be_named_plainly_or_in_full),
        cmocka_unit_test(a_place_may_be_written_as_people_and_tools_do),
        cmocka_unit_test(a_bad_line_is_reported_and_the_others_are_answered),
        cmocka_unit_test(a_name_of_two_functions_is_ambiguous),
        cmocka_unit_test(a_file_without_debug_information_is_told_to_compile_with_g),
        cmocka_unit_test(the_operands_are_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
