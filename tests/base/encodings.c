/* Varints and bit tables: what is written reads back, and damage is noticed. */
#include "base/bit_table.h"

#include "support/test.h"

#define MOST_ROWS 40

TEST(varints_take_seven_bits_a_byte_and_read_back)
{
    for (unsigned width = 1; width <= 64; width++) {
        const uint64_t values[] = {UINT64_C(1) << (width - 1), UINT64_MAX >> (64 - width)};
        for (size_t i = 0; i < LENGTH_OF(values); i++) {
            uint8_t bytes[VARINT_MAX_SIZE];
            const size_t size = (size_t)(varint_write(bytes, values[i]) - bytes);
            assert_int_equal(size, (width + 6) / 7);

            byte_reader whole = reader_over((byte_span){bytes, size});
            assert_int_equal(read_varint(&whole), values[i]);
            assert_false(whole.failed);
            byte_reader cut = reader_over((byte_span){bytes, size - 1});
            read_varint(&cut);
            assert_true(cut.failed);
        }
    }
}

TEST(signed_varints_are_short_for_small_magnitudes)
{
    static const struct {
        int64_t value;
        size_t size;
    } cases[] = {{0, 1}, {-1, 1}, {63, 1}, {-64, 1}, {64, 2}, {INT64_MAX, 10}, {INT64_MIN, 10}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        uint8_t bytes[VARINT_MAX_SIZE];
        assert_int_equal(varint_write_signed(bytes, cases[i].value) - bytes, cases[i].size);
        byte_reader reader = reader_over((byte_span){bytes, cases[i].size});
        assert_int_equal(read_signed_varint(&reader), cases[i].value);
    }
}

TEST(varint_that_never_ends_fails)
{
    uint8_t bytes[2 * VARINT_MAX_SIZE];
    memset(bytes, UINT8_MAX, sizeof bytes);
    byte_reader reader = reader_over((byte_span){bytes, sizeof bytes});
    read_varint(&reader);
    assert_true(reader.failed);
}

/* Gives each column a random width, which its first cell needs in full. Returns a row's bits. */
static size_t invent_cells(generator *random, uint32_t *cells, size_t rows, unsigned columns)
{
    size_t row_bits = 0;
    for (unsigned column = 0; column < columns; column++) {
        const unsigned width = random_below(random, 33);
        const uint32_t mask = (uint32_t)((UINT64_C(1) << width) - 1);
        for (size_t row = 0; row < rows; row++) {
            cells[row * columns + column] = row == 0 ? mask : random_half(random) & mask;
        }
        row_bits += width;
    }
    return row_bits;
}

TEST(bit_tables_read_back_and_waste_no_bit)
{
    for (size_t round = 0; round < 1000; round++) {
        uint32_t cells[MOST_ROWS * BIT_TABLE_MAX_COLUMNS] = {0};
        const size_t rows = random_below(&test->random, MOST_ROWS);
        const unsigned columns = 1 + random_below(&test->random, BIT_TABLE_MAX_COLUMNS);
        const size_t row_bits = invent_cells(&test->random, cells, rows, columns);
        buffer out = {0};
        assert_true(bit_table_write(&out, &test->memory.hooks, cells, rows, columns));
        assert_int_equal(out.size, 1 + columns + (rows * row_bits + 7) / 8);

        bit_table table;
        byte_reader cut = reader_over((byte_span){out.bytes, out.size - 1});
        assert_false(bit_table_open(&table, &cut, columns));
        byte_reader whole = reader_over(buffer_span(&out));
        assert_true(bit_table_open(&table, &whole, columns));
        assert_int_equal(whole.left, 0);
        assert_int_equal(table.rows, rows);
        for (size_t i = 0; i < rows * columns; i++) {
            assert_int_equal(bit_table_get(&table, i / columns, i % columns), cells[i]);
        }
        buffer_release(&out, &test->memory.hooks);
    }
}

TEST(bit_table_search_counts_equal_rows)
{
    static const uint32_t cells[] = {2, 2, 3, 7, 7, 7, 9};
    static const uint32_t counts[] = {0, 0, 2, 3, 3, 3, 3, 6, 6, 7, 7};
    buffer out = {0};
    assert_true(bit_table_write(&out, &test->memory.hooks, cells, LENGTH_OF(cells), 1));
    bit_table table;
    byte_reader reader = reader_over(buffer_span(&out));
    assert_true(bit_table_open(&table, &reader, 1));
    for (uint32_t value = 0; value < LENGTH_OF(counts); value++) {
        assert_int_equal(bit_table_count_up_to(&table, 0, value), counts[value]);
    }
    buffer_release(&out, &test->memory.hooks);
}

TEST(bit_table_with_a_column_past_32_bits_is_refused)
{
    const uint8_t one_wide_cell[16] = {1, 33};
    bit_table table;
    byte_reader reader = reader_over((byte_span){one_wide_cell, sizeof one_wide_cell});
    assert_false(bit_table_open(&table, &reader, 1));
}
