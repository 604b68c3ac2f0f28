/* Packing and opening bit tables. */
#include "base/bit_table.h"

static void pack(uint8_t *out, const uint32_t *cells, size_t rows, unsigned columns,
                 const uint8_t *widths)
{
    uint64_t pending = 0;
    unsigned pending_bits = 0;
    for (size_t row = 0; row < rows; row++) {
        for (unsigned column = 0; column < columns; column++) {
            pending |= (uint64_t)*cells++ << pending_bits;
            pending_bits += widths[column];
            memcpy(out, &pending, sizeof pending);
            out += pending_bits / 8;
            pending >>= align_down(pending_bits, 8);
            pending_bits %= 8;
        }
    }
}

bool bit_table_write(buffer *out, const roost_allocator *allocator, const uint32_t *cells,
                     size_t rows, unsigned columns)
{
    uint8_t widths[BIT_TABLE_MAX_COLUMNS];
    size_t row_bits = 0;
    for (unsigned column = 0; column < columns; column++) {
        uint32_t any = 0;
        for (size_t row = 0; row < rows; row++) {
            any |= cells[row * columns + column];
        }
        widths[column] = (uint8_t)bit_width(any);
        row_bits += widths[column];
    }

    const size_t size = (rows * row_bits + 7) / 8;
    uint8_t *at =
        buffer_reserve(out, allocator, VARINT_MAX_SIZE + columns + size + BIT_TABLE_SLACK);
    if (!at) {
        return false;
    }
    at = varint_write(at, rows);
    memcpy(at, widths, columns);
    pack(at + columns, cells, rows, columns, widths);
    out->size = (size_t)(at - out->bytes) + columns + size;
    return true;
}

bool bit_table_open(bit_table *table, byte_reader *reader, unsigned columns)
{
    const uint64_t rows = read_varint(reader);
    const uint8_t *widths = read_bytes(reader, columns);
    if (reader->failed || rows > UINT32_MAX) {
        return false;
    }
    table->rows = (uint32_t)rows;
    table->row_bits = 0;
    for (unsigned column = 0; column < columns; column++) {
        if (widths[column] > 32) {
            return false;
        }
        table->start[column] = (uint16_t)table->row_bits;
        table->width[column] = widths[column];
        table->row_bits += widths[column];
    }
    table->bits = read_bytes(reader, (rows * table->row_bits + 7) / 8);
    return !reader->failed;
}

uint32_t bit_table_count_up_to(const bit_table *table, unsigned column, uint32_t value)
{
    uint32_t low = 0;
    uint32_t high = table->rows;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (bit_table_get(table, middle, column) <= value) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}
