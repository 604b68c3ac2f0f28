/* Labels in every direction, jump tables and strings, all by running the code. */
#include "support/test.h"

#define CASES 300

TEST(forward_and_backward_branches_make_a_loop)
{
    roost_builder *builder = test->builder;
    const roost_label rounds = add_word(builder, ROOST_SECTION_DATA, 0);
    const roost_label left = add_word(builder, ROOST_SECTION_DATA, 0);
    const roost_label done = roost_builder_new_label(builder);
    emit_load_argument(builder);
    const roost_label again = label_here(builder);
    emit_jump_if_zero(builder, roost_to_label(done));
    emit_store_word(builder, roost_to_label(left));
    emit_load_word(builder, roost_to_label(rounds));
    emit_add(builder, 3);
    emit_store_word(builder, roost_to_label(rounds));
    emit_load_word(builder, roost_to_label(left));
    emit_add(builder, -1);
    emit_jump(builder, roost_to_label(again));
    roost_builder_bind_label(builder, done);
    emit_load_word(builder, roost_to_label(rounds));
    emit_return(builder);
    assert_int_equal(call(commit(test).address, 14), 42);
}

TEST(branches_cross_between_sections)
{
    roost_builder *builder = test->builder;
    const roost_label cold = roost_builder_new_label(builder);
    const roost_label stub = roost_builder_new_label(builder);
    emit_load_argument(builder);
    emit_short_jump_if_even(builder, roost_to_label(cold));
    const roost_label rejoin = label_here(builder);
    emit_add(builder, 1);
    emit_return(builder);

    roost_builder_select(builder, ROOST_SECTION_STUBS);
    roost_builder_bind_label(builder, stub);
    emit_add(builder, 100);
    emit_jump(builder, roost_to_label(rejoin));

    roost_builder_select(builder, ROOST_SECTION_COLD);
    roost_builder_bind_label(builder, cold);
    emit_add(builder, 10);
    emit_jump(builder, roost_to_label(stub));

    const roost_handle function = commit(test);
    assert_int_equal(call(function.address, 1001), 1002);
    assert_int_equal(call(function.address, 1000), 1111);
}

TEST(labels_and_positions_survive_growth)
{
    roost_builder *builder = test->builder;
    const roost_label early = roost_builder_new_label(builder);
    const roost_label late = roost_builder_new_label(builder);
    emit_jump(builder, roost_to_label(late));
    const roost_position early_position = roost_builder_here(builder);
    emit_return_number(builder, 77);
    for (size_t i = 0; i < 3000; i++) {
        roost_builder_append(builder, NULL, 100);
        label_here(builder);
    }
    roost_builder_bind_label(builder, late);
    emit_jump(builder, roost_to_label(early));
    roost_builder_bind_label_at(builder, early, early_position);
    const roost_handle function = commit(test);
    assert_int_equal(call(function.address, 0), 77);
    assert_int_equal(roost_builder_address(builder, early),
                     function.address + early_position.offset);
}

TEST(relative_and_absolute_loads_of_a_label_agree)
{
    roost_builder *builder = test->builder;
    const roost_label word = add_word(builder, ROOST_SECTION_DATA, 0);
    const roost_target target = roost_target_plus(roost_target_plus(roost_to_label(word), 9), -2);
    roost_builder_begin_function(builder, NULL);
    emit_load_address(builder, target);
    emit_return(builder);
    roost_builder_begin_function(builder, NULL);
    emit_load_absolute(builder, target);
    emit_return(builder);
    commit(test);
    for (uint32_t function = 0; function < 2; function++) {
        assert_int_equal(call(roost_builder_function(builder, function).address, 0),
                         roost_builder_address(builder, word) + 7);
    }
}

static void check_jump_table(fixture *test, roost_field field)
{
    roost_builder *builder = test->builder;
    roost_label cases[CASES];
    for (size_t i = 0; i < CASES; i++) {
        cases[i] = roost_builder_new_label(builder);
    }
    roost_builder_string(builder, "ab"); /* leaves the constants misaligned */
    const roost_label table = roost_builder_jump_table(builder, field, cases, CASES);
    assert_int_equal(roost_builder_here(builder).section, ROOST_SECTION_INSTRUCTIONS);
    emit_load_argument(builder);
    emit_switch(builder, field, table);
    for (uint32_t i = CASES; i-- > 0;) {
        roost_builder_select(builder, i % 3 ? ROOST_SECTION_INSTRUCTIONS : ROOST_SECTION_COLD);
        roost_builder_bind_label(builder, cases[i]);
        emit_return_number(builder, i * i);
    }
    const roost_handle function = commit(test);
    assert_int_equal(roost_builder_address(builder, table) % roost_field_size(field), 0);
    for (uint64_t i = 0; i < CASES; i++) {
        assert_int_equal(call(function.address, i), i * i);
    }
}

TEST(table_of_addresses_dispatches)
{
    check_jump_table(test, ROOST_FIELD_ABSOLUTE64);
}

TEST(table_of_distances_dispatches)
{
    check_jump_table(test, ROOST_FIELD_RELATIVE32);
}

TEST(string_is_copied_into_the_constants)
{
    char text[] = "hello";
    const roost_label empty = roost_builder_string(test->builder, "");
    emit_load_address(test->builder, roost_to_label(roost_builder_string(test->builder, text)));
    emit_return(test->builder);
    text[0] = '?';
    const roost_handle function = commit(test);
    const uintptr_t copy = call(function.address, 0);
    assert_string_equal(copy, "hello");
    assert_string_equal(roost_builder_address(test->builder, empty), "");
    const roost_extent constants =
        roost_unit_section(record_at(test, function.address), ROOST_SECTION_CONSTANTS);
    assert_in_range(copy, constants.start, constants.start + constants.size - sizeof text);
}

TEST(addresses_are_known_only_between_commit_and_reset)
{
    roost_builder *builder = test->builder;
    const roost_label start = label_here(builder);
    const roost_label unused = roost_builder_new_label(builder);
    emit_return(builder);
    assert_int_not_equal(start, 0);
    assert_int_equal(roost_builder_address(builder, start), 0);
    assert_int_equal(roost_builder_function(builder, 0).address, 0);

    const roost_handle function = commit(test);
    assert_int_equal(roost_builder_address(builder, start), function.address);
    assert_int_equal(roost_builder_function(builder, 0).serial, function.serial);
    assert_int_equal(roost_builder_address(builder, unused), 0);
    assert_int_equal(roost_builder_address(builder, 0), 0);
    assert_int_equal(roost_builder_address(builder, UINT32_MAX), 0);
    assert_int_equal(roost_builder_function(builder, 1).address, 0);

    roost_builder_reset(builder);
    assert_int_equal(roost_builder_address(builder, start), 0);
    assert_int_equal(roost_builder_function(builder, 0).address, 0);
    assert_int_equal(roost_builder_function(builder, 0).serial, 0);
}
