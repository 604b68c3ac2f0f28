/* From an address to the range that holds it: a radix tree of fixed depth, read without locks.
 *
 *     47       36 35      26 25      16 15      8 7       0
 *     [   root   ][  middle ][   low   ][ bucket ][        ]
 *
 * A bucket stands for 256 bytes and points to the first range that meets them. A range points to
 * the next only if that starts in the bucket where it ends, so a search follows at most as many
 * links as there are ranges in 256 bytes. A range that covers all 64 KiB of a leaf is noted once,
 * in the low node, instead of in every bucket.
 *
 * The caller serialises writers. Every store leaves each other range findable, so a reader never
 * waits or retries, wherever a writer stands. Nodes are never freed. A removed range keeps its
 * link, and must stay in memory until the readers that might hold it have left: see
 * read_sections.h. */
#ifndef ROOST_INDEX_RANGE_INDEX_H
#define ROOST_INDEX_RANGE_INDEX_H

#include "base/allocator.h"
#include "base/numbers.h"

#include <stdatomic.h>

#define INDEX_BUCKET_SHIFT 8
#define INDEX_LEAF_SHIFT 16
#define INDEX_LOW_SHIFT 26
#define INDEX_MIDDLE_SHIFT 36
#define INDEX_BUCKETS 256
#define INDEX_FANOUT 1024

typedef struct indexed_range indexed_range;
typedef _Atomic(indexed_range *) range_link;

struct indexed_range {
    uintptr_t start;
    range_link next;
    uint32_t size;
    uint32_t stamp; /* the owner's */
};

typedef struct index_leaf {
    range_link buckets[INDEX_BUCKETS];
} index_leaf;

typedef struct index_low {
    _Atomic(index_leaf *) leaves[INDEX_FANOUT];
    range_link covers[INDEX_FANOUT];
} index_low;

typedef struct index_middle {
    _Atomic(index_low *) lows[INDEX_FANOUT];
} index_middle;

/* All zeros is an empty one. */
typedef struct range_index {
    _Atomic(index_middle *) middles[ROOST_MAX_ADDRESS >> INDEX_MIDDLE_SHIFT];
} range_index;

static inline uintptr_t range_end(const indexed_range *range)
{
    return range->start + range->size;
}

/* Readers' loads are sequentially consistent. They pair with the release stores in range_index.c,
 * and with the fence in read_sections_advance. */

static inline index_low *index_low_at(const range_index *index, uintptr_t address)
{
    const index_middle *middle = LIKELY(address < ROOST_MAX_ADDRESS)
                                     ? atomic_load(&index->middles[address >> INDEX_MIDDLE_SHIFT])
                                     : NULL;
    return LIKELY(middle) ? atomic_load(&middle->lows[(address >> INDEX_LOW_SHIFT) % INDEX_FANOUT])
                          : NULL;
}

static inline size_t index_leaf_number(uintptr_t address)
{
    return (address >> INDEX_LEAF_SHIFT) % INDEX_FANOUT;
}

static inline size_t index_bucket_number(uintptr_t address)
{
    return (address >> INDEX_BUCKET_SHIFT) % INDEX_BUCKETS;
}

/* Finds what lies first or second in its bucket, as nearly everything does, and gives NULL for the
 * rest. Which of the two it is cannot be predicted, so the choice is made without a branch; that
 * lets the cache misses of successive lookups overlap. */
static inline indexed_range *range_index_try(const range_index *index, uintptr_t address)
{
    const index_low *low = index_low_at(index, address);
    const index_leaf *leaf =
        LIKELY(low) ? atomic_load(&low->leaves[index_leaf_number(address)]) : NULL;
    const indexed_range *first =
        LIKELY(leaf) ? atomic_load(&leaf->buckets[index_bucket_number(address)]) : NULL;
    if (UNLIKELY(!first)) {
        return NULL;
    }
    const uintptr_t second = (uintptr_t)atomic_load(&first->next);
    const uintptr_t past_first = 0 - (uintptr_t)(address >= range_end(first));
    indexed_range *range =
        (indexed_range *)((uintptr_t)first ^ (((uintptr_t)first ^ second) & past_first));
    return LIKELY(range && address - range->start < range->size) ? range : NULL;
}

/* The range that holds `address`, or NULL. */
indexed_range *range_index_find(const range_index *index, uintptr_t address);

/* The first range that meets [from, to), or NULL. */
indexed_range *range_index_first(const range_index *index, uintptr_t from, uintptr_t to);

/* Makes the nodes that a range will need. Returns false for lack of memory. */
bool range_index_prepare(range_index *index, const roost_allocator *allocator, uintptr_t start,
                         size_t size);

/* The range is prepared, is not empty, and meets no other. */
void range_index_insert(range_index *index, indexed_range *range);
void range_index_remove(range_index *index, const indexed_range *range);

/* Whether every bucket and cover of a range leads to it. */
bool range_index_leads_to(const range_index *index, const indexed_range *range);

void range_index_destroy(range_index *index, const roost_allocator *allocator);

#endif
