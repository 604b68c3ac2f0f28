/* Getting bytes into sections, and how a commit lays them out. */
#include "support/process.h"
#include "support/test.h"

TEST(new_builder_is_empty_with_the_instructions_selected)
{
    assert_ok(roost_builder_status(test->builder));
    assert_int_equal(roost_builder_here(test->builder).section, ROOST_SECTION_INSTRUCTIONS);
    assert_int_equal(roost_builder_here(test->builder).offset, 0);
}

TEST(appended_bytes_run)
{
    emit_return_number(test->builder, 42);
    assert_int_equal(call(commit(test).address, 0), 42);
}

TEST(each_section_keeps_its_own_end)
{
    roost_builder *builder = test->builder;
    roost_builder_append(builder, NULL, 12);
    assert_int_equal(roost_builder_select(builder, ROOST_SECTION_DATA), ROOST_SECTION_INSTRUCTIONS);
    roost_builder_append(builder, NULL, 5);
    assert_int_equal(roost_builder_here(builder).section, ROOST_SECTION_DATA);
    assert_int_equal(roost_builder_here(builder).offset, 5);
    assert_int_equal(roost_builder_select(builder, ROOST_SECTION_INSTRUCTIONS), ROOST_SECTION_DATA);
    assert_int_equal(roost_builder_here(builder).offset, 12);
}

TEST(sections_lie_in_order_with_traps_between_them)
{
    enum {
        SIZE = 20
    };
    uint8_t bytes[SIZE];
    for (int section = ROOST_SECTION_COUNT - 1; section >= 0; section--) {
        roost_builder_select(test->builder, (roost_section)section);
        roost_builder_align(test->builder, 64);
        roost_builder_append(test->builder, memset(bytes, 'a' + section, SIZE), SIZE);
    }
    const roost_code *code = record_at(test, commit(test).address);
    const roost_extent unit = roost_unit_extent(code);
    uintptr_t end = unit.start;
    for (int section = 0; section < ROOST_SECTION_DATA; section++) {
        const roost_extent extent = roost_unit_section(code, (roost_section)section);
        assert_int_equal(extent.size, SIZE);
        assert_in_range(extent.start, end, end + 63);
        assert_true(is_filled_with(end, extent.start - end, machine.trap_byte));
        assert_true(is_filled_with(extent.start, SIZE, (uint8_t)('a' + section)));
        end = extent.start + SIZE;
    }
    assert_in_range(unit.start + unit.size, end + 1, end + ROOST_GRANULE - 1);
    assert_true(is_filled_with(end, unit.start + unit.size - end, machine.trap_byte));
    assert_true(call_traps(end));

    const roost_extent data = roost_unit_section(code, ROOST_SECTION_DATA);
    assert_true(data.start > end);
    assert_true(is_filled_with(data.start, SIZE, 'a' + ROOST_SECTION_DATA));
}

TEST(missing_sections_have_no_size)
{
    const roost_code *code = record_at(test, install(test, 1).address);
    for (int section = 0; section < ROOST_SECTION_COUNT; section++) {
        assert_int_equal(roost_unit_section(code, (roost_section)section).size != 0,
                         section == ROOST_SECTION_INSTRUCTIONS);
    }
    assert_int_equal(roost_unit_extent(code).size, ROOST_GRANULE);
}

TEST(code_updates_its_data_and_cannot_write_its_constants)
{
    roost_builder *builder = test->builder;
    const roost_label constant = add_word(builder, ROOST_SECTION_CONSTANTS, 1);
    const roost_label total = add_word(builder, ROOST_SECTION_DATA, 100);
    emit_load_word(builder, roost_to_label(total));
    emit_add(builder, 5);
    emit_store_word(builder, roost_to_label(total));
    emit_return(builder);
    const roost_handle function = commit(test);
    assert_int_equal(call(function.address, 0), 105);
    assert_int_equal(call(function.address, 0), 110);
    assert_int_equal(word_at(roost_builder_address(builder, total)), 110);
    assert_false(has_permission(roost_builder_address(builder, total), 'x'));
    assert_false(has_permission(roost_builder_address(builder, constant), 'w'));
}

TEST(reserved_room_is_written_in_place_and_kept_in_part)
{
    uint8_t *room = roost_builder_reserve(test->builder, 10 * KIB);
    ensure(room);
    memset(room, UINT8_MAX, 10 * KIB);
    const size_t size = encode_constant_function(room, 9);
    assert_int_equal(roost_builder_here(test->builder).offset, 0);
    roost_builder_advance(test->builder, size);
    const roost_handle function = commit(test);
    assert_int_equal(call(function.address, 0), 9);
    assert_int_equal(roost_code_size(record_at(test, function.address)), size);
}

TEST(borrowed_buffer_is_not_copied_before_commit)
{
    static uint8_t finished[256 * KIB];
    encode_constant_function(finished, 3);
    const size_t held = test->memory.live_bytes;
    roost_builder_borrow(test->builder, finished, sizeof finished);
    assert_true(test->memory.live_bytes - held < sizeof finished);
    const roost_handle function = commit(test);
    roost_builder_reset(test->builder);
    memset(finished, 0, sizeof finished);
    assert_int_equal(call(function.address, 0), 3);
}

TEST(borrowed_buffer_is_never_written)
{
    static const uint64_t read_only[2] = {1, 2};
    const uint64_t replacement = 7;
    roost_builder *builder = test->builder;
    emit_return(builder);
    roost_builder_select(builder, ROOST_SECTION_CONSTANTS);
    const roost_label relocated = label_here(builder);
    roost_builder_borrow(builder, read_only, sizeof read_only);
    roost_builder_relocate_last(builder, ROOST_FIELD_ABSOLUTE64, roost_to_address(5));
    roost_builder_select(builder, ROOST_SECTION_DATA);
    const roost_label changed = label_here(builder);
    roost_builder_borrow(builder, read_only, sizeof read_only);
    roost_builder_overwrite(builder, (roost_position){ROOST_SECTION_DATA, 0}, &replacement, 8);
    roost_builder_borrow(builder, read_only, sizeof read_only);
    commit(test);
    assert_memory_equal(roost_builder_address(builder, relocated), ((uint64_t[]){1, 5}), 16);
    assert_memory_equal(roost_builder_address(builder, changed), ((uint64_t[]){7, 2, 1, 2}), 32);
}

TEST(overwriting_changes_earlier_code)
{
    const roost_position start = roost_builder_here(test->builder);
    emit_return_number(test->builder, 1);
    roost_builder_select(test->builder, ROOST_SECTION_DATA);
    uint8_t bytes[CONSTANT_FUNCTION_CAPACITY];
    roost_builder_overwrite(test->builder, start, bytes, encode_constant_function(bytes, 2));
    assert_int_equal(call(commit(test).address, 0), 2);
}

TEST(padding_of_any_length_inside_a_function_runs)
{
    roost_builder *builder = test->builder;
    for (int16_t additions = 0; additions < 32; additions++) {
        roost_builder_reset(builder);
        roost_builder_begin_function(builder, NULL);
        emit_load_argument(builder);
        for (int16_t i = 0; i < additions; i++) {
            emit_add(builder, 1);
        }
        roost_builder_align(builder, 32);
        emit_return(builder);
        assert_int_equal(call(commit(test).address, 100), 100 + additions);
    }
}

TEST(padding_runs_in_a_unit_that_declares_no_function)
{
    emit_load_number(test->builder, 8);
    roost_builder_align(test->builder, 64);
    emit_return(test->builder);
    assert_false(call_traps(commit(test).address));
}

TEST(padding_between_functions_traps_and_padding_in_data_is_zero)
{
    roost_builder *builder = test->builder;
    roost_builder_begin_function(builder, NULL);
    emit_return(builder);
    roost_builder_end_function(builder);
    roost_builder_align(builder, 128);
    roost_builder_begin_function(builder, NULL);
    emit_return(builder);
    const roost_label constant = add_word(builder, ROOST_SECTION_CONSTANTS, UINT64_MAX);
    roost_builder_select(builder, ROOST_SECTION_CONSTANTS);
    roost_builder_align(builder, 64);
    const uintptr_t gap = commit(test).address + machine.instruction_unit;
    assert_true(is_filled_with(gap, 128 - machine.instruction_unit, machine.trap_byte));
    assert_true(is_filled_with(roost_builder_address(builder, constant) + 8, 56, 0));
}

TEST(alignment_holds_for_the_address_up_to_the_limit)
{
    roost_builder *builder = test->builder;
    for (size_t alignment = 1; alignment <= ROOST_MAX_ALIGNMENT; alignment *= 8) {
        for (int section = 0; section < ROOST_SECTION_COUNT; section++) {
            install(test, 0);
            emit_return(builder);
            add_word(builder, ROOST_SECTION_CONSTANTS, 0);
            roost_builder_select(builder, (roost_section)section);
            roost_builder_align(builder, alignment);
            const roost_label aligned = label_here(builder);
            roost_builder_append(builder, NULL, 4);
            const roost_handle unit = commit(test);
            assert_int_equal(roost_builder_address(builder, aligned) % alignment, 0);
            assert_ok(roost_code_free(test->runtime, unit));
        }
    }
}

TEST(measuring_gives_what_commit_takes_and_emission_goes_on)
{
    roost_builder *builder = test->builder;
    size_t code_size = 0;
    size_t data_size = 1;
    roost_builder_begin_function(builder, NULL);
    emit_load_number(builder, 6);
    assert_ok(roost_builder_measure(builder, &code_size, NULL));
    assert_ok(roost_builder_measure(builder, NULL, &data_size));
    assert_int_equal(code_size, ROOST_GRANULE);
    assert_int_equal(data_size, 0);

    emit_store_word(builder, roost_to_label(add_word(builder, ROOST_SECTION_DATA, 0)));
    emit_return(builder);
    const size_t body = roost_builder_here(builder).offset;
    roost_builder_string(builder, "some constant text");
    assert_ok(roost_builder_measure(builder, &code_size, &data_size));
    const roost_handle function = commit(test);
    assert_int_equal(call(function.address, 0), 6);
    assert_int_equal(roost_code_size(record_at(test, function.address)), body);
    assert_int_equal(roost_unit_extent(record_at(test, function.address)).size, code_size);
    assert_int_equal(counter_value(test, "heap.used"), code_size + data_size);
}

TEST(stress_option_moves_the_buffer_at_every_step)
{
    use_stress_builder(test);
    uintptr_t previous = 0;
    for (size_t step = 0; step < 50; step++) {
        uint8_t *room = roost_builder_reserve(test->builder, 1);
        ensure(room);
        assert_int_not_equal((uintptr_t)room - step, previous);
        previous = (uintptr_t)room - step;
        *room = 'x';
        roost_builder_advance(test->builder, 1);
    }
    assert_true(is_filled_with(commit(test).address, 50, 'x'));
}

static void emit_with_some_of_everything(roost_builder *builder)
{
    roost_builder_begin_function(builder, ROOST_OPTIONS(roost_code_info, .name = "everything"));
    roost_builder_comment(builder, roost_builder_here(builder), "a comment");
    emit_load_address(builder, roost_to_label(roost_builder_string(builder, "text")));
    emit_return(builder);
}

TEST(reset_empties_the_builder_and_keeps_its_memory)
{
    emit_with_some_of_everything(test->builder);
    roost_builder_select(test->builder, ROOST_SECTION_DATA);
    roost_builder_reset(test->builder);
    assert_int_equal(roost_builder_here(test->builder).section, ROOST_SECTION_INSTRUCTIONS);
    assert_int_equal(roost_builder_here(test->builder).offset, 0);

    const size_t requests = test->memory.requests;
    emit_with_some_of_everything(test->builder);
    assert_int_equal(test->memory.requests, requests);
    assert_string_equal(call(commit(test).address, 0), "text");
    assert_int_equal(count_records(test->runtime), 1);
}

TEST(code_outlives_its_builder)
{
    emit_with_some_of_everything(test->builder);
    const roost_handle function = commit(test);
    roost_builder_destroy(test->builder);
    test->builder = NULL;
    assert_string_equal(call(function.address, 0), "text");
    assert_string_equal(roost_code_name(record_at(test, function.address)), "everything");
}
