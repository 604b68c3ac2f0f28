/* Targets that are far away: veneers for branches, and placement for everything else. */
#include "support/process.h"
#include "support/test.h"

static roost_relocation relocation_at(const roost_code *code, size_t index)
{
    roost_relocation_iterator iterator;
    roost_relocation relocation = {0};
    roost_relocations_begin(code, &iterator);
    for (size_t i = 0; i <= index; i++) {
        assert_true(roost_relocations_next(&iterator, &relocation));
    }
    return relocation;
}

TEST(calls_go_through_veneers_when_the_nearby_addresses_are_taken)
{
    const far_function far = map_far_function(40);
    restart_with(test, (roost_runtime_options){.near = far.address});
    roost_builder *builder = test->builder;
    emit_enter_frame(builder);
    emit_call(builder, roost_to_runtime(far.address));
    emit_add(builder, 2);
    emit_leave_frame(builder);
    emit_return(builder);
    size_t measured;
    assert_ok(roost_builder_measure(builder, &measured, NULL));
    const roost_handle function = commit(test);
    assert_int_equal(call(function.address, 0), 42);

    const roost_code *code = record_at(test, function.address);
    const roost_extent unit = roost_unit_extent(code);
    const roost_relocation relocation = relocation_at(code, 0);
    assert_int_equal(unit.size, measured);
    assert_int_equal(relocation.target.value, far.address);
    assert_in_range(relocation.veneer, function.address + roost_code_size(code),
                    unit.start + unit.size - ROOST_VENEER_SIZE);
    assert_int_equal(roost_code_kind_of(record_at(test, relocation.veneer)), ROOST_CODE_VENEER);
    assert_null(roost_lookup_function(reading(test), NULL, relocation.veneer));
    assert_int_equal(counter_value(test, "bytes.veneers"), ROOST_VENEER_SIZE);

    assert_ok(roost_code_free(test->runtime, function));
    assert_false(is_indexed(test->runtime, relocation.veneer));
    return_addresses(far.surroundings);
}

TEST(far_branches_share_a_veneer_for_each_target)
{
    const far_function far[] = {map_far_function(1), map_far_function(2)};
    roost_builder *builder = test->builder;
    emit_load_argument(builder);
    emit_jump_if_zero(builder, roost_to_address(far[0].address));
    emit_add(builder, -1);
    emit_jump_if_zero(builder, roost_target_plus(roost_to_address(far[1].address - 64), 64));
    emit_jump(builder, roost_to_address(far[0].address));
    const roost_handle function = commit(test);
    assert_int_equal(call(function.address, 0), 1);
    assert_int_equal(call(function.address, 1), 2);
    assert_int_equal(call(function.address, 2), 1);
    assert_int_equal(counter_value(test, "bytes.veneers"), 2 * ROOST_VENEER_SIZE);
    return_addresses(far[0].surroundings);
    return_addresses(far[1].surroundings);
}

TEST(branch_that_reaches_goes_straight_there)
{
    const roost_handle neighbour = install(test, 4);
    emit_jump(test->builder, roost_to_address(neighbour.address));
    const roost_handle function = commit(test);
    assert_int_equal(call(function.address, 0), 4);
    assert_int_equal(relocation_at(record_at(test, function.address), 0).veneer, 0);
}

TEST(unit_is_placed_within_reach_of_the_data_that_it_addresses)
{
    static uint64_t in_the_program = 1234;
    install(test, 0);
    emit_load_word(test->builder, roost_to_address((uintptr_t)&in_the_program));
    emit_return(test->builder);
    assert_int_equal(call(commit(test).address, 0), 1234);
}

TEST(data_at_opposite_ends_of_memory_is_out_of_reach)
{
    emit_load_address(test->builder, roost_to_address(ROOST_MAX_ADDRESS / 8));
    emit_load_address(test->builder, roost_to_address(ROOST_MAX_ADDRESS / 4));
    assert_status(roost_builder_commit(test->builder, test->root, NULL), ROOST_ERROR_REACH);
    assert_int_equal(counter_value(test, "heap.used"), 0);
}

TEST(data_with_no_room_around_it_is_out_of_reach)
{
    const size_t margin = ((size_t)1 << 31) + MIB;
    const roost_extent taken = take_addresses(2 * margin);
    roost_builder_append(test->builder, NULL, 4);
    roost_builder_relocate_last(test->builder, ROOST_FIELD_RELATIVE32,
                                roost_to_address(taken.start + margin));
    assert_status(roost_builder_commit(test->builder, test->root, NULL), ROOST_ERROR_REACH);
    assert_int_equal(count_records(test->runtime), 0);
    return_addresses(taken);
}

TEST(short_branch_that_reaches_neither_label_nor_veneer_is_refused)
{
    const roost_label distant = roost_builder_new_label(test->builder);
    emit_short_jump_if_even(test->builder, roost_to_label(distant));
    roost_builder_append(test->builder, NULL, machine.short_branch_reach);
    roost_builder_bind_label(test->builder, distant);
    emit_return(test->builder);
    assert_status(roost_builder_commit(test->builder, test->root, NULL), ROOST_ERROR_REACH);
    assert_int_equal(counter_value(test, "heap.used"), 0);
}

TEST(sections_of_a_unit_stay_within_reach_however_the_heap_is_scattered)
{
    roost_builder *builder = test->builder;
    roost_extent gaps[4];
    for (size_t i = 0; i < LENGTH_OF(gaps); i++) {
        gaps[i] = take_addresses(2 * machine.branch_reach);
        roost_builder_reset(builder);
        roost_builder_select(builder, i % 2 ? ROOST_SECTION_DATA : ROOST_SECTION_CONSTANTS);
        roost_builder_append(builder, NULL, 3 * MIB);
        roost_builder_select(builder, ROOST_SECTION_INSTRUCTIONS);
        const roost_label copy = add_word(builder, ROOST_SECTION_DATA, 0);
        emit_load_word(builder, roost_to_label(add_word(builder, ROOST_SECTION_CONSTANTS, i + 1)));
        emit_store_word(builder, roost_to_label(copy));
        emit_return(builder);
        call(commit(test).address, 0);
        assert_int_equal(word_at(roost_builder_address(builder, copy)), i + 1);
    }
    for (size_t i = 0; i < LENGTH_OF(gaps); i++) {
        return_addresses(gaps[i]);
    }
}

TEST(unit_with_a_32_bit_address_of_itself_is_placed_low)
{
    const roost_label start = label_here(test->builder);
    roost_builder_append(test->builder, NULL, 8);
    roost_builder_relocate(test->builder, (roost_position){ROOST_SECTION_INSTRUCTIONS, 0},
                           ROOST_FIELD_ABSOLUTE32, roost_to_label(start));
    const roost_handle unit = commit(test);
    assert_int_equal(word_at(unit.address), unit.address);
}
