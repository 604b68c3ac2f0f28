/* For tests of tables, whose code never runs and so is only zeros. */
#ifndef ROOST_TESTS_META_POSITIONS_H
#define ROOST_TESTS_META_POSITIONS_H

#include "support/test.h"

static inline roost_position at(uint32_t offset)
{
    return (roost_position){ROOST_SECTION_INSTRUCTIONS, offset};
}

static inline roost_range span(uint32_t start, uint32_t end)
{
    return (roost_range){at(start), end - start};
}

static inline roost_place frame_slot(int32_t offset)
{
    return (roost_place){ROOST_PLACE_FRAME, 0, offset};
}

/* Resets the builder, and gives it two functions of 64 bytes. */
static inline roost_builder *two_blank_functions(fixture *test)
{
    roost_builder_reset(test->builder);
    roost_builder_begin_function(test->builder, ROOST_OPTIONS(roost_code_info, .name = "first"));
    roost_builder_append(test->builder, NULL, 64);
    roost_builder_begin_function(test->builder, ROOST_OPTIONS(roost_code_info, .name = "second"));
    roost_builder_append(test->builder, NULL, 64);
    return test->builder;
}

/* The commit must be refused with a message that has `record` in it, and install nothing. */
#define assert_refused(test, record)                                                               \
    do {                                                                                           \
        assert_status(roost_builder_commit((test)->builder, (test)->root, NULL),                   \
                      ROOST_ERROR_ARGUMENT);                                                       \
        assert_contains(roost_error_message(), record);                                            \
        assert_int_equal(count_records((test)->runtime), 0);                                       \
    } while (0)

#endif
