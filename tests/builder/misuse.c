/* Mistakes in driving a builder. Each gives an error with a message, installs nothing, and leaves
 * the builder and the runtime usable. */
#include "support/test.h"

#define AT(offset) ((roost_position){ROOST_SECTION_INSTRUCTIONS, offset})
#define NO_SECTION ((roost_section)ROOST_SECTION_COUNT)

static void check_refused(fixture *test, roost_status expected, int line)
{
    const int64_t used = counter_value(test, "heap.used");
    const size_t records = count_records(test->runtime);
    roost_fail(ROOST_ERROR_CLIENT, "stale message");
    check_status(roost_builder_commit(test->builder, test->root, NULL), expected, "commit",
                 __FILE__, line);
    assert_lacks(roost_error_message(), "stale message");
    assert_lacks(roost_error_message(), "\n");
    assert_int_equal(counter_value(test, "heap.used"), used);
    assert_int_equal(count_records(test->runtime), records);
    assert_int_equal(call(install(test, 7).address, 0), 7);
}

/* Makes a mistake in a builder that holds 32 bytes of instructions. */
#define assert_refused(mistake, expected)                                                          \
    (roost_builder_append(test->builder, NULL, 32), (void)(mistake),                               \
     check_refused(test, expected, __LINE__))

TEST(empty_builder_cannot_be_committed)
{
    check_refused(test, ROOST_ERROR_ARGUMENT, __LINE__);
}

TEST(unbound_label_is_refused)
{
    roost_builder *builder = test->builder;
    assert_refused(emit_jump(builder, roost_to_label(roost_builder_new_label(builder))),
                   ROOST_ERROR_LABEL);
    const roost_label in_table = roost_builder_new_label(builder);
    assert_refused(roost_builder_jump_table(builder, ROOST_FIELD_RELATIVE32, &in_table, 1),
                   ROOST_ERROR_LABEL);
}

TEST(unknown_labels_are_refused)
{
    roost_builder *builder = test->builder;
    assert_refused(roost_builder_bind_label(builder, 0), ROOST_ERROR_LABEL);
    assert_refused(roost_builder_bind_label(builder, 1), ROOST_ERROR_LABEL);
    assert_refused(emit_jump(builder, roost_to_label(0)), ROOST_ERROR_LABEL);
    assert_refused(emit_jump(builder, roost_to_label(UINT32_MAX)), ROOST_ERROR_LABEL);
    assert_refused(roost_builder_jump_table(builder, ROOST_FIELD_ABSOLUTE64, &(roost_label){9}, 1),
                   ROOST_ERROR_LABEL);
}

TEST(label_bound_twice_is_refused)
{
    assert_refused(roost_builder_bind_label(test->builder, label_here(test->builder)),
                   ROOST_ERROR_LABEL);
}

TEST(positions_outside_the_bytes_are_refused)
{
    roost_builder *builder = test->builder;
    const roost_target target = roost_to_address(1);
    const roost_position nowhere = {NO_SECTION, 0};
    const roost_status refused = ROOST_ERROR_ARGUMENT;
    assert_refused(roost_builder_select(builder, NO_SECTION), refused);
    assert_refused(roost_builder_overwrite(builder, AT(30), "abc", 3), refused);
    assert_refused(roost_builder_overwrite(builder, AT(1), "abc", SIZE_MAX), refused);
    assert_refused(roost_builder_overwrite(builder, nowhere, "abc", 3), refused);
    assert_refused(roost_builder_comment(builder, AT(33), "text"), refused);
    assert_refused(roost_builder_bind_label_at(builder, roost_builder_new_label(builder), AT(33)),
                   refused);
    assert_refused(roost_builder_relocate(builder, AT(25), ROOST_FIELD_ABSOLUTE64, target),
                   refused);
    assert_refused(roost_builder_relocate(builder, AT(UINT32_MAX), ROOST_FIELD_ABSOLUTE64, target),
                   refused);
    assert_refused(roost_builder_relocate(builder, nowhere, ROOST_FIELD_ABSOLUTE64, target),
                   refused);
    roost_builder_append(builder, NULL, 7);
    roost_builder_relocate_last(builder, ROOST_FIELD_ABSOLUTE64, target);
    check_refused(test, refused, __LINE__);
}

TEST(senseless_relocations_are_refused)
{
    roost_builder *builder = test->builder;
    const roost_target target = roost_to_address(16);
    const roost_target unknown = {(roost_target_kind)99, 16, 0};
    const roost_status refused = ROOST_ERROR_ARGUMENT;
    assert_refused(roost_builder_relocate_last(builder, machine.foreign_field, target), refused);
    assert_refused(roost_builder_relocate_last(builder, (roost_field)-1, target), refused);
    assert_refused(roost_builder_relocate_last(builder, ROOST_FIELD_ABSOLUTE64, unknown), refused);
    assert_refused(emit_jump(builder, roost_to_object(16)), refused);
    assert_refused(
        roost_builder_relocate_last(builder, ROOST_FIELD_RELATIVE64, roost_to_object(16)), refused);
    const roost_label label = label_here(builder);
    assert_refused(roost_builder_jump_table(builder, machine.branch_field, &label, 1), refused);
}

TEST(alignment_must_be_a_power_of_two)
{
    assert_refused(roost_builder_align(test->builder, 0), ROOST_ERROR_ARGUMENT);
    assert_refused(roost_builder_align(test->builder, 24), ROOST_ERROR_ARGUMENT);
}

TEST(advancing_past_the_reserved_room_is_refused)
{
    assert_non_null(roost_builder_reserve(test->builder, 8));
    roost_builder_advance(test->builder, MIB);
    check_refused(test, ROOST_ERROR_ARGUMENT, __LINE__);
}

TEST(sizes_past_the_limits_are_refused)
{
    roost_builder *builder = test->builder;
    const roost_status refused = ROOST_ERROR_LIMIT;
    assert_refused(roost_builder_align(builder, 2 * (size_t)ROOST_MAX_ALIGNMENT), refused);
    assert_refused(roost_builder_append(builder, NULL, ROOST_MAX_UNIT_SIZE), refused);
    assert_refused(roost_builder_append(builder, NULL, SIZE_MAX), refused);
    assert_refused(roost_builder_reserve(builder, SIZE_MAX - 8), refused);
    assert_refused(roost_builder_borrow(builder, "", SIZE_MAX), refused);
    const roost_label label = label_here(builder);
    assert_refused(
        roost_builder_jump_table(builder, ROOST_FIELD_ABSOLUTE64, &label, SIZE_MAX / 8 + 2),
        refused);
}

TEST(sections_that_pass_the_limit_together_are_refused)
{
    /* Borrowed bytes are not read before the layout is known. */
    roost_builder_borrow(test->builder, "", ROOST_MAX_UNIT_SIZE / 2 + 16);
    roost_builder_select(test->builder, ROOST_SECTION_COLD);
    roost_builder_borrow(test->builder, "", ROOST_MAX_UNIT_SIZE / 2);
    check_refused(test, ROOST_ERROR_LIMIT, __LINE__);
}

TEST(functions_must_lie_in_code_in_order_and_apart)
{
    roost_builder *builder = test->builder;
    const roost_status refused = ROOST_ERROR_ARGUMENT;
    assert_refused(roost_builder_add_function(builder, AT(16), 17, NULL), refused);
    assert_refused(roost_builder_add_function(builder, AT(16), SIZE_MAX, NULL), refused);
    assert_refused(roost_builder_add_function(builder, AT(16), 0, NULL), refused);
    add_word(builder, ROOST_SECTION_DATA, 0);
    assert_refused(
        roost_builder_add_function(builder, (roost_position){ROOST_SECTION_DATA, 0}, 8, NULL),
        refused);
    assert_refused((roost_builder_add_function(builder, AT(0), 20, NULL),
                    roost_builder_add_function(builder, AT(16), 16, NULL)),
                   ROOST_ERROR_OVERLAP);
    assert_refused((roost_builder_add_function(builder, AT(16), 16, NULL),
                    roost_builder_add_function(builder, AT(0), 16, NULL)),
                   ROOST_ERROR_OVERLAP);
}

TEST(function_must_be_begun_to_be_ended_and_must_have_a_body)
{
    assert_refused(roost_builder_end_function(test->builder), ROOST_ERROR_STATE);
    assert_refused(roost_builder_begin_function(test->builder, NULL), ROOST_ERROR_ARGUMENT);
}

TEST(instructions_that_no_declared_function_holds_are_refused)
{
    roost_builder_select(test->builder, ROOST_SECTION_STUBS);
    const roost_position stub = roost_builder_here(test->builder);
    roost_builder_append(test->builder, NULL, 16);
    roost_builder_select(test->builder, ROOST_SECTION_INSTRUCTIONS);
    assert_refused(roost_builder_add_function(test->builder, stub, 16, NULL), ROOST_ERROR_ARGUMENT);
}

TEST(senseless_descriptions_are_refused)
{
    const roost_attachment twins[] = {{1, 1, "a"}, {1, 1, "b"}};
    const roost_code_info descriptions[] = {
        {.name = "no size"},
        {sizeof(roost_code_info), .kind = ROOST_CODE_COLD},
        {sizeof(roost_code_info), .kind = ROOST_CODE_ENTRY},
        {sizeof(roost_code_info), .method = {.module = 5}},
        {sizeof(roost_code_info), .attachments = twins, .attachment_count = 2},
    };
    for (size_t i = 0; i < LENGTH_OF(descriptions); i++) {
        assert_refused(roost_builder_add_function(test->builder, AT(0), 32, &descriptions[i]),
                       ROOST_ERROR_ARGUMENT);
        assert_status(roost_code_register(test->root, MIB, 32, &descriptions[i], NULL),
                      ROOST_ERROR_ARGUMENT);
    }
}

TEST(first_error_sticks_and_later_calls_are_ignored)
{
    roost_builder *builder = test->builder;
    emit_return(builder);
    const uint32_t size = roost_builder_here(builder).offset;
    roost_builder_bind_label(builder, 99);
    assert_status(roost_builder_status(builder), ROOST_ERROR_LABEL);
    char message[1024];
    snprintf(message, sizeof message, "%s", roost_error_message());

    roost_builder_align(builder, 3);
    emit_return(builder);
    roost_builder_borrow(builder, "abcd", 4);
    roost_builder_begin_function(builder, NULL);
    emit_jump(builder, roost_to_label(roost_builder_string(builder, "text")));
    assert_null(roost_builder_reserve(builder, 4));
    roost_builder_advance(builder, 4);
    assert_int_equal(roost_builder_here(builder).offset, size);

    roost_fail(ROOST_ERROR_CLIENT, "another failure");
    assert_status(roost_builder_measure(builder, NULL, NULL), ROOST_ERROR_LABEL);
    assert_status(roost_builder_commit(builder, test->root, NULL), ROOST_ERROR_LABEL);
    assert_string_equal(roost_error_message(), message);
    roost_builder_reset(builder);
    assert_ok(roost_builder_status(builder));
}

TEST(committed_builder_takes_no_more_until_it_is_reset)
{
    emit_return(test->builder);
    commit(test);
    check_refused(test, ROOST_ERROR_STATE, __LINE__);
    emit_return(test->builder);
    commit(test);
    emit_return(test->builder);
    assert_status(roost_builder_status(test->builder), ROOST_ERROR_STATE);
}

TEST(domain_of_another_runtime_is_refused)
{
    roost_runtime *other;
    assert_ok(roost_runtime_create(NULL, &other));
    emit_return(test->builder);
    assert_status(roost_builder_commit(test->builder, roost_runtime_root(other), NULL),
                  ROOST_ERROR_ARGUMENT);
    assert_int_equal(count_records(other), 0);
    roost_runtime_destroy(other);
}
