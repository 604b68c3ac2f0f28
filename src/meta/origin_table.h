/* A unit's origins, as one bit table:
 *
 *     start  line  column  file  inlining        ascending by start
 *
 * A row lasts until the next, or to the end of the record that it starts in. A file is an offset in
 * the unit's pool, or zero. */
#ifndef ROOST_META_ORIGIN_TABLE_H
#define ROOST_META_ORIGIN_TABLE_H

#include "base/bit_table.h"

#include <roost/origin.h>

typedef enum origin_column {
    ORIGIN_START,
    ORIGIN_LINE,
    ORIGIN_COLUMN,
    ORIGIN_FILE,
    ORIGIN_INLINING,
    ORIGIN_COLUMNS
} origin_column;

typedef struct origin_row {
    uint32_t cells[ORIGIN_COLUMNS];
} origin_row;

/* Returns false if the table is empty or damaged. */
bool origin_table_open(bit_table *table, byte_span bytes);

origin_row origin_table_row(const bit_table *table, uint32_t index);

static inline roost_origin origin_from_row(origin_row row, byte_span pool)
{
    return (roost_origin){
        row.cells[ORIGIN_FILE] != 0 ? (const char *)pool.bytes + row.cells[ORIGIN_FILE] : NULL,
        row.cells[ORIGIN_LINE], row.cells[ORIGIN_COLUMN], row.cells[ORIGIN_INLINING]};
}

/* Whether `bytes` is empty, or a sound table for `size` bytes of code. */
bool origin_table_verify(byte_span bytes, size_t size, byte_span pool, uint32_t inlinings);

#endif
