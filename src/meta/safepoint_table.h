/* A unit's safepoints and fault sites, as bit tables:
 *
 *     sites    site  fault kind  roots                    ascending by site
 *     roots    kinds  register  offset  extra  id         each distinct root once
 *     lists    number                                     only if there are more than 32 roots
 *
 * A site is an offset within an instruction: the last byte of a call, or the first of one that may
 * fault. So a return address can be a fault site too, and each has a row of its own.
 *
 * With up to 32 roots, a site's `roots` is a mask over them. With more, it is the row in `lists` of
 * a count and that many indexes, which equal lists share. A root's offset is in steps of 4 bytes,
 * zigzag-coded. Its `extra` is the index of its base, or its zigzag-coded offset from its object.
 */
#ifndef ROOST_META_SAFEPOINT_TABLE_H
#define ROOST_META_SAFEPOINT_TABLE_H

#include "base/bit_table.h"

#include <roost/safepoint.h>

#define SAFEPOINT_MASK_BITS 32
#define PLACE_STEP 4
#define ROOT_KIND_SHIFT 2

typedef enum site_column {
    SITE_OFFSET,
    SITE_FAULT_KIND,
    SITE_ROOTS,
    SITE_COLUMNS
} site_column;

typedef enum root_column {
    ROOT_KINDS, /* the root's kind << ROOT_KIND_SHIFT | its place's */
    ROOT_REGISTER,
    ROOT_OFFSET,
    ROOT_EXTRA,
    ROOT_ID,
    ROOT_COLUMNS
} root_column;

typedef struct safepoint_table {
    bit_table sites;
    bit_table roots;
    bit_table lists;
} safepoint_table;

/* The roots of one site. */
typedef struct root_list {
    const safepoint_table *table;
    uint32_t cell; /* its SITE_ROOTS */
    uint32_t count;
} root_list;

/* Returns false if the table is empty or damaged. */
bool safepoint_table_open(safepoint_table *table, byte_span bytes);

/* Gives the row of the call or the fault site at this site, if there is one. */
bool safepoint_table_find(const safepoint_table *table, uint32_t site, bool is_fault,
                          uint32_t *row);

root_list safepoint_table_roots(const safepoint_table *table, uint32_t row);

/* The index in `roots` of one of a list. */
uint32_t root_list_index(const root_list *list, uint32_t number);

roost_root safepoint_table_root(const safepoint_table *table, uint32_t index);

static inline roost_root root_list_get(const root_list *list, uint32_t number)
{
    return safepoint_table_root(list->table, root_list_index(list, number));
}

static inline size_t root_size(roost_root_kind kind)
{
    return kind == ROOST_ROOT_COMPRESSED ? sizeof(uint32_t) : sizeof(uint64_t);
}

/* Whether a root says by itself which object it holds. */
static inline bool root_is_base(roost_root_kind kind)
{
    return kind <= ROOST_ROOT_OFFSET;
}

/* What is wrong with a root by itself, or NULL. */
const char *root_fault(const roost_root *root);

/* Whether `bytes` is empty, or a sound table for `size` bytes of code. */
bool safepoint_table_verify(byte_span bytes, size_t size);

#endif
