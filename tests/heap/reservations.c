/* Addresses set aside ahead of their code, and units placed in them. */
#include "support/process.h"
#include "support/test.h"

#define SHAPE(...) ROOST_OPTIONS(roost_reservation_options, __VA_ARGS__)

static roost_reservation *reserve(roost_domain *domain, const roost_reservation_options *options)
{
    roost_reservation *reservation;
    assert_ok(roost_reserve(domain, options, &reservation));
    return reservation;
}

static roost_status try_place(fixture *test, roost_reservation *reservation, size_t offset,
                              uint32_t value, roost_handle *handle)
{
    roost_builder_reset(test->builder);
    roost_builder_place(test->builder, reservation, roost_reservation_code(reservation) + offset);
    emit_return_number(test->builder, value);
    return roost_builder_commit(test->builder, test->root, handle);
}

TEST(units_in_a_reservation_refer_to_each_other_before_they_exist)
{
    roost_builder *builder = test->builder;
    roost_reservation *reservation = reserve(test->root, SHAPE(.code_size = KIB, .data_size = 8));
    const uintptr_t start = roost_reservation_code(reservation);
    const uintptr_t data = roost_reservation_data(reservation);
    assert_false(is_indexed(test->runtime, start));

    roost_builder_place(builder, reservation, start + 512);
    emit_load_argument(builder);
    emit_store_word(builder, roost_to_address(data));
    emit_jump(builder, roost_to_address(start));
    const roost_handle caller = commit(test);
    assert_int_equal(caller.address, start + 512);

    assert_ok(try_place(test, reservation, 0, 42, NULL));
    assert_int_equal(call(caller.address, 17), 42);
    assert_int_equal(word_at(data), 17);
    assert_int_equal(counter_value(test, "bytes.veneers"), 0);
    assert_int_equal(counter_value(test, "heap.used"), KIB + ROOST_GRANULE);
    assert_false(is_indexed(test->runtime, start + 256));
}

TEST(place_of_a_freed_unit_takes_another)
{
    roost_reservation *reservation = reserve(test->root, SHAPE(.code_size = 64));
    for (uint32_t version = 0; version < 5; version++) {
        roost_handle function;
        assert_ok(try_place(test, reservation, 16, version, &function));
        assert_int_equal(call(function.address, 0), version);
        assert_ok(roost_code_free(test->runtime, function));
    }
    roost_runtime_trim(test->runtime);
    assert_true(call_traps(roost_reservation_code(reservation) + 16));
}

TEST(place_that_a_reader_still_holds_is_not_overwritten_or_wiped_later)
{
    roost_reservation *reservation = reserve(test->root, SHAPE(.code_size = 64));
    roost_handle function;
    assert_ok(try_place(test, reservation, 0, 1, &function));
    record_at(test, function.address);
    assert_ok(roost_code_free(test->runtime, function));
    assert_int_not_equal(try_place(test, reservation, 0, 2, NULL), ROOST_OK);
    assert_int_equal(call(function.address, 0), 1);

    stop_reading(test);
    assert_ok(try_place(test, reservation, 0, 3, NULL));
    roost_runtime_trim(test->runtime);
    assert_int_equal(call(function.address, 0), 3);
}

TEST(reservation_is_released_only_when_it_is_empty)
{
    roost_reservation *reservation = reserve(test->root, SHAPE(.code_size = 64, .data_size = 64));
    roost_handle function;
    assert_ok(try_place(test, reservation, 0, 1, &function));
    assert_status(roost_reservation_release(reservation), ROOST_ERROR_STATE);
    assert_int_equal(call(function.address, 0), 1);

    record_at(test, function.address);
    assert_ok(roost_code_free(test->runtime, function));
    assert_ok(roost_reservation_release(reservation));
    roost_runtime_trim(test->runtime);
    assert_int_equal(call(function.address, 0), 1); /* the reader still holds it */
    stop_reading(test);
    roost_runtime_trim(test->runtime);
    assert_int_equal(counter_value(test, "heap.used"), 0);
}

TEST(data_comes_zeroed_even_where_it_was_used_before)
{
    reserve(test->root, SHAPE(.data_size = 16));
    for (size_t size = 24; size < MIB; size *= 5) {
        for (int round = 0; round < 2; round++) {
            roost_reservation *reservation = reserve(test->root, SHAPE(.data_size = size));
            assert_true(is_filled_with(roost_reservation_data(reservation), size, 0));
            memset((void *)roost_reservation_data(reservation), 1, size);
            assert_ok(roost_reservation_release(reservation));
        }
    }
}

TEST(reservation_counts_at_once_but_touches_no_page)
{
    const size_t size = 4 * MIB;
    roost_reservation *reservation =
        reserve(test->root, SHAPE(.code_size = size, .data_size = size));
    assert_int_equal(counter_value(test, "heap.resident"), 2 * size);
    assert_int_equal(resident_bytes(roost_reservation_code(reservation), size), 0);
    assert_int_equal(resident_bytes(roost_reservation_data(reservation), size), 0);
}

TEST(reservation_honours_alignment_adjacency_and_its_window)
{
    install(test, 0);
    roost_reservation *aligned =
        reserve(test->root, SHAPE(.code_size = 1, .data_size = 1,
                                  .code_alignment = ROOST_MAX_ALIGNMENT, .data_alignment = MIB));
    assert_int_equal(roost_reservation_code(aligned) % ROOST_MAX_ALIGNMENT, 0);
    assert_int_equal(roost_reservation_data(aligned) % MIB, 0);

    roost_reservation *adjacent =
        reserve(test->root, SHAPE(.code_size = page_bytes() + 1, .data_size = 1, .adjacent = true));
    assert_int_equal(roost_reservation_data(adjacent) / page_bytes(),
                     roost_reservation_code(adjacent) / page_bytes() + 2);

    const roost_extent taken = take_addresses(MIB);
    const roost_reservation_options *confined =
        SHAPE(.code_size = KIB, .data_size = KIB, .window = {taken.start, taken.start + MIB});
    roost_reservation *inside;
    assert_status(roost_reserve(test->root, confined, &inside), ROOST_ERROR_REACH);
    return_addresses(taken);
    inside = reserve(test->root, confined);
    assert_in_range(roost_reservation_code(inside), taken.start, taken.start + MIB - KIB);
    assert_in_range(roost_reservation_data(inside), taken.start, taken.start + MIB - KIB);
}

TEST(senseless_reservations_are_refused)
{
    const struct {
        const roost_reservation_options *options;
        roost_status status;
    } cases[] = {
        {SHAPE(.code_size = 0), ROOST_ERROR_ARGUMENT},
        {SHAPE(.code_size = 16, .code_alignment = 48), ROOST_ERROR_ARGUMENT},
        {SHAPE(.data_size = 16, .data_alignment = 3), ROOST_ERROR_ARGUMENT},
        {SHAPE(.code_size = ROOST_MAX_UNIT_SIZE + 1), ROOST_ERROR_LIMIT},
        {SHAPE(.data_size = SIZE_MAX), ROOST_ERROR_LIMIT},
        {SHAPE(.code_size = 16, .code_alignment = 4 * MIB), ROOST_ERROR_LIMIT},
        {SHAPE(.code_size = 16, .window = {2 * MIB, MIB}), ROOST_ERROR_REACH},
    };
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        roost_reservation *reservation;
        assert_status(roost_reserve(test->root, cases[i].options, &reservation), cases[i].status);
    }
    assert_int_equal(counter_value(test, "heap.used"), 0);
}

TEST(misplaced_units_are_refused)
{
    roost_builder *builder = test->builder;
    roost_reservation *reservation =
        reserve(test->root, SHAPE(.code_size = 128, .code_alignment = 64));
    const uintptr_t start = roost_reservation_code(reservation);
    assert_ok(try_place(test, reservation, 32, 1, NULL));
    assert_status(try_place(test, reservation, 32, 2, NULL), ROOST_ERROR_OVERLAP);
    assert_status(try_place(test, reservation, 128, 2, NULL), ROOST_ERROR_ARGUMENT);
    assert_status(try_place(test, reservation, (size_t)-16, 2, NULL), ROOST_ERROR_ARGUMENT);
    assert_status(try_place(test, reservation, 68, 2, NULL), ROOST_ERROR_ARGUMENT);

    const struct {
        roost_domain *domain;
        size_t offset;
        size_t alignment;
        size_t size;
        roost_section section; /* gets that alignment and that many bytes */
        roost_status status;
    } cases[] = {
        {test->root, 112, 1, 32, ROOST_SECTION_COLD, ROOST_ERROR_ARGUMENT},
        {test->root, 80, 64, 4, ROOST_SECTION_INSTRUCTIONS, ROOST_ERROR_ARGUMENT},
        {test->root, 64, 1, 8, ROOST_SECTION_DATA, ROOST_ERROR_ARGUMENT},
        {new_domain(test->root, NULL), 64, 1, 4, ROOST_SECTION_COLD, ROOST_ERROR_ARGUMENT},
        {test->root, 32, 1, 16, ROOST_SECTION_CONSTANTS, ROOST_ERROR_OVERLAP},
    };
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        roost_builder_reset(builder);
        roost_builder_place(builder, reservation, start + cases[i].offset);
        roost_builder_select(builder, cases[i].section);
        roost_builder_align(builder, cases[i].alignment);
        roost_builder_append(builder, NULL, cases[i].size);
        roost_builder_select(builder, ROOST_SECTION_INSTRUCTIONS);
        emit_return(builder);
        assert_status(roost_builder_commit(builder, cases[i].domain, NULL), cases[i].status);
    }
    assert_int_equal(call(start + 32, 0), 1);
    assert_not_in_range(install(test, 3).address, start, start + 127);
}

TEST(unit_cannot_be_placed_over_the_constants_of_another)
{
    roost_reservation *reservation = reserve(test->root, SHAPE(.code_size = 128));
    roost_builder_place(test->builder, reservation, roost_reservation_code(reservation));
    const roost_label constant = add_word(test->builder, ROOST_SECTION_CONSTANTS, 5);
    roost_builder_begin_function(test->builder, NULL);
    emit_load_word(test->builder, roost_to_label(constant));
    emit_return(test->builder);
    const roost_handle function = commit(test);
    assert_status(try_place(test, reservation, 0, 1, NULL), ROOST_ERROR_OVERLAP);
    assert_int_equal(call(function.address, 0), 5);
}
