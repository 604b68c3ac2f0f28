/* A unit's inlined copies, as one bit table whose row is a copy's number less one:
 *
 *     outer  module  token  name  line  column  file
 *
 * `outer` and the last three are the origin of the call. Names and files are offsets in the unit's
 * pool, or zero. */
#ifndef ROOST_META_INLINE_TABLE_H
#define ROOST_META_INLINE_TABLE_H

#include "base/bit_table.h"

#include <roost/origin.h>

typedef enum inline_column {
    INLINE_OUTER,
    INLINE_MODULE,
    INLINE_TOKEN,
    INLINE_NAME,
    INLINE_LINE,
    INLINE_COLUMN,
    INLINE_FILE,
    INLINE_COLUMNS
} inline_column;

typedef struct inline_row {
    uint32_t cells[INLINE_COLUMNS];
} inline_row;

/* Returns false if the table is empty or damaged. */
bool inline_table_open(bit_table *table, byte_span bytes);

inline_row inline_table_row(const bit_table *table, roost_inlining number);

static inline roost_method inline_method(const inline_row *row)
{
    return (roost_method){row->cells[INLINE_MODULE], row->cells[INLINE_TOKEN]};
}

roost_origin inline_call(const inline_row *row, byte_span pool);

/* Whether `bytes` is empty, or a sound table. Gives how many rows it has. */
bool inline_table_verify(byte_span bytes, byte_span pool, uint32_t *count);

#endif
