/* Reading and checking frame tables. */
#include "meta/frame_table.h"

#include "arch/arch.h"

bool frame_table_open(frame_table *table, byte_span bytes)
{
    byte_reader reader = reader_over(bytes);
    return bit_table_open(&table->rows, &reader, FRAME_ROW_COLUMNS) &&
           bit_table_open(&table->saves, &reader, FRAME_SAVE_COLUMNS);
}

static uint64_t mask_of(const frame_table *table, uint32_t index)
{
    return bit_table_get(&table->rows, index, FRAME_ROW_LOW_MASK) |
           (uint64_t)bit_table_get(&table->rows, index, FRAME_ROW_HIGH_MASK) << 32;
}

static roost_frame_rule save_of(const bit_table *saves, uint32_t index)
{
    return (roost_frame_rule){
        ROOST_FRAME_SAVED + bit_table_get(saves, index, FRAME_SAVE_OPERATION),
        (uint16_t)bit_table_get(saves, index, FRAME_SAVE_REGISTER),
        (uint16_t)bit_table_get(saves, index, FRAME_SAVE_BASE),
        (int32_t)zigzag_decode(bit_table_get(saves, index, FRAME_SAVE_OFFSET))};
}

void frame_table_row(const frame_table *table, uint32_t index, uintptr_t start, size_t size,
                     roost_frame_row *row)
{
    const bit_table *rows = &table->rows;
    const uint32_t flags = bit_table_get(rows, index, FRAME_ROW_FLAGS);
    row->start = start + bit_table_get(rows, index, FRAME_ROW_START);
    row->end =
        start + (index + 1 < rows->rows ? bit_table_get(rows, index + 1, FRAME_ROW_START) : size);
    row->walkable = !(flags & FRAME_FLAG_UNWALKABLE);
    row->return_address_signed = flags & FRAME_FLAG_SIGNED;
    row->cfa = (roost_frame_rule){
        .operation = flags & FRAME_FLAG_INDIRECT ? ROOST_FRAME_CFA_INDIRECT : ROOST_FRAME_CFA,
        .base = (uint16_t)bit_table_get(rows, index, FRAME_ROW_BASE),
        .offset = (int32_t)zigzag_decode(bit_table_get(rows, index, FRAME_ROW_OFFSET))};
    row->save_count = 0;
    for (uint64_t mask = mask_of(table, index); mask != 0; mask &= mask - 1) {
        row->saves[row->save_count++] = save_of(&table->saves, lowest_bit(mask));
    }
}

void frame_row_at_entry(uintptr_t start, size_t size, roost_frame_row *row)
{
    row->start = start;
    row->end = start + size;
    row->walkable = true;
    row->return_address_signed = false;
    row->cfa = (roost_frame_rule){ROOST_FRAME_CFA, 0, ARCH_STACK_POINTER, ARCH_CALL_PUSHES};
    row->save_count = ARCH_CALL_PUSHES != 0;
    row->saves[0] =
        (roost_frame_rule){ROOST_FRAME_SAVED, ARCH_RETURN_ADDRESS, 0, -ARCH_CALL_PUSHES};
}

bool frame_table_verify(byte_span bytes, size_t size)
{
    frame_table table;
    if (!frame_table_open(&table, bytes) || table.rows.rows == 0 ||
        table.saves.rows > ROOST_MAX_FRAME_SAVES) {
        return false;
    }
    for (uint32_t i = 0; i < table.rows.rows; i++) {
        const uint32_t start = bit_table_get(&table.rows, i, FRAME_ROW_START);
        const bool ascends =
            i == 0 ? start == 0 : start > bit_table_get(&table.rows, i - 1, FRAME_ROW_START);
        if (!ascends || start >= size || mask_of(&table, i) > low_bits(table.saves.rows) ||
            bit_table_get(&table.rows, i, FRAME_ROW_BASE) > ROOST_MAX_REGISTER) {
            return false;
        }
    }
    for (uint32_t i = 0; i < table.saves.rows; i++) {
        const roost_frame_rule save = save_of(&table.saves, i);
        if (save.operation > ROOST_FRAME_UNDEFINED || save.reg > ROOST_MAX_REGISTER ||
            save.base > ROOST_MAX_REGISTER) {
            return false;
        }
    }
    return true;
}
