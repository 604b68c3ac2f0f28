/* Origins, against an array with one for each byte. */
#include "meta/positions.h"

#include <stdio.h>

#define PART_SIZE 200

typedef struct byte_model {
    bool has_origin;
    uint32_t file; /* zero for none */
    uint32_t line;
    uint32_t column;
} byte_model;

static const char *name_file(char *name, size_t size, uint32_t file)
{
    snprintf(name, size, "src/file%u.lang", file);
    return file != 0 ? name : NULL;
}

static roost_label emit_part(fixture *test, roost_section section, byte_model *bytes, size_t files)
{
    generator *random = &test->random;
    roost_builder_select(test->builder, section);
    const roost_label start = label_here(test->builder);
    byte_model now = {0};
    for (size_t i = 0; i < PART_SIZE; i++) {
        while (random_one_in(random, 6)) {
            now = (byte_model){true, random_below(random, files + 1),
                               (uint32_t)random_size(random, 32) - 1,
                               files != 0 ? random_below(random, 3) : 0};
            char name[32];
            roost_builder_origin(
                test->builder, roost_builder_here(test->builder),
                (roost_origin){name_file(name, sizeof name, now.file), now.line, now.column, 0});
        }
        bytes[i] = now;
        roost_builder_append(test->builder, NULL, 1);
    }
    return start;
}

static void assert_part_matches(fixture *test, uintptr_t start, const byte_model *bytes)
{
    const roost_code *code = record_at(test, start);
    roost_origin origin;
    for (size_t i = 0; i < PART_SIZE; i++) {
        assert_int_equal(roost_code_origin(code, start + i, &origin), bytes[i].has_origin);
        if (bytes[i].has_origin) {
            char name[32];
            const char *file = name_file(name, sizeof name, bytes[i].file);
            assert_true(file ? origin.file && strcmp(origin.file, file) == 0 : !origin.file);
            assert_int_equal(origin.line, bytes[i].line);
            assert_int_equal(origin.column, bytes[i].column);
        }
    }
    assert_false(roost_code_origin(code, start - 1, &origin));
    assert_false(roost_code_origin(code, start + PART_SIZE, &origin));
}

TEST(each_byte_has_the_last_origin_given_in_its_function_or_cold_part)
{
    static byte_model parts[6][PART_SIZE];
    for (size_t files = 0; files < 30; files++) {
        roost_builder_reset(test->builder);
        roost_label starts[LENGTH_OF(parts)];
        for (size_t i = 0; i < LENGTH_OF(parts); i += 2) {
            roost_builder_begin_function(test->builder, NULL);
            starts[i] = emit_part(test, ROOST_SECTION_INSTRUCTIONS, parts[i], files);
            starts[i + 1] = emit_part(test, ROOST_SECTION_COLD, parts[i + 1], files);
        }
        commit(test);
        for (size_t i = 0; i < LENGTH_OF(parts); i++) {
            assert_part_matches(test, roost_builder_address(test->builder, starts[i]), parts[i]);
        }
    }
}

TEST(unsorted_or_misplaced_origins_are_refused_by_name)
{
    const roost_origin origin = {.line = 1};
    roost_builder_origin(two_blank_functions(test), at(24), origin);
    roost_builder_origin(test->builder, at(20), origin);
    assert_refused(test, "origin at offset 20");
    roost_builder_origin(two_blank_functions(test), at(129), origin);
    assert_refused(test, "origin at offset 129");
}
