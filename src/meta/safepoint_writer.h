/* Making the table that safepoint_table.h describes. All zeros but the allocator is a new writer.
 */
#ifndef ROOST_META_SAFEPOINT_WRITER_H
#define ROOST_META_SAFEPOINT_WRITER_H

#include "base/word_set.h"

#include <roost/safepoint.h>

typedef struct safepoint_writer {
    const roost_allocator *allocator;
    buffer sites; /* cells, with lists for roots */
    buffer roots;
    buffer lists;
    map list_starts; /* from a list's hash to its row plus one */
    word_set halves; /* a root is known by the indexes of its two halves */
    word_set pairs;
    buffer order; /* of the current site */
    buffer indexes;
} safepoint_writer;

/* Adds a site above the last. Each root is sound by itself. A message says what is wrong with them
 * together, and leaves naming the site to the caller. */
roost_status safepoint_writer_add(safepoint_writer *writer, uint32_t site, uint32_t fault_kind,
                                  const roost_root *roots, size_t count);

/* Appends the table. Returns false for lack of memory. */
bool safepoint_writer_finish(safepoint_writer *writer, buffer *out);

void safepoint_writer_release(safepoint_writer *writer);

#endif
