/* Changing the index, and its slower searches. */
#include "index/range_index.h"

#define BUCKET_SPAN ((uintptr_t)1 << INDEX_BUCKET_SHIFT)
#define LEAF_SPAN ((uintptr_t)1 << INDEX_LEAF_SHIFT)
#define LOW_SPAN ((uintptr_t)1 << INDEX_LOW_SHIFT)
#define MIDDLE_SPAN ((uintptr_t)1 << INDEX_MIDDLE_SHIFT)

/* Pairs with the readers' loads, here and in range_index.h. */
#define PUBLISH(link, value) atomic_store_explicit(link, value, memory_order_release)

static uintptr_t next_multiple(uintptr_t address, uintptr_t span)
{
    return align_down(address, span) + span;
}

/* The first range of a bucket's chain that ends above `address`. */
static indexed_range *follow(const range_link *bucket, uintptr_t address)
{
    indexed_range *range = atomic_load(bucket);
    while (range && range_end(range) <= address) {
        range = atomic_load(&range->next);
    }
    return range;
}

static indexed_range *first_in_leaf(const index_low *low, uintptr_t from, uintptr_t to)
{
    indexed_range *range = NULL;
    const index_leaf *leaf = atomic_load(&low->leaves[index_leaf_number(from)]);
    to = size_min(to, next_multiple(from, LEAF_SPAN));
    for (uintptr_t at = from; leaf && !range && at < to; at = next_multiple(at, BUCKET_SPAN)) {
        range = follow(&leaf->buckets[index_bucket_number(at)], at);
    }
    return range ? range : atomic_load(&low->covers[index_leaf_number(from)]);
}

indexed_range *range_index_first(const range_index *index, uintptr_t from, uintptr_t to)
{
    to = size_min(to, ROOST_MAX_ADDRESS);
    while (from < to) {
        const index_low *low = index_low_at(index, from);
        if (!low) {
            const bool has_middle = atomic_load(&index->middles[from >> INDEX_MIDDLE_SHIFT]);
            from = next_multiple(from, has_middle ? LOW_SPAN : MIDDLE_SPAN);
            continue;
        }
        indexed_range *range = first_in_leaf(low, from, to);
        if (range) {
            return range->start < to ? range : NULL;
        }
        from = next_multiple(from, LEAF_SPAN);
    }
    return NULL;
}

indexed_range *range_index_find(const range_index *index, uintptr_t address)
{
    return range_index_first(index, address, address + 1);
}

static bool covers_leaf(uintptr_t at, uintptr_t end)
{
    return at % LEAF_SPAN == 0 && end - at >= LEAF_SPAN;
}

static index_low *make_low(range_index *index, const roost_allocator *allocator, uintptr_t address)
{
    index_middle *middle = atomic_load(&index->middles[address >> INDEX_MIDDLE_SHIFT]);
    if (!middle) {
        middle = allocate_zeroed(allocator, sizeof *middle);
        if (!middle) {
            return NULL;
        }
        PUBLISH(&index->middles[address >> INDEX_MIDDLE_SHIFT], middle);
    }
    index_low *low = allocate_zeroed(allocator, sizeof *low);
    PUBLISH(&middle->lows[(address >> INDEX_LOW_SHIFT) % INDEX_FANOUT], low);
    return low;
}

bool range_index_prepare(range_index *index, const roost_allocator *allocator, uintptr_t start,
                         size_t size)
{
    for (uintptr_t at = start; at < start + size; at = next_multiple(at, LEAF_SPAN)) {
        index_low *low = index_low_at(index, at);
        low = low ? low : make_low(index, allocator, at);
        if (!low) {
            return false;
        }
        if (!atomic_load(&low->leaves[index_leaf_number(at)]) && !covers_leaf(at, start + size)) {
            index_leaf *leaf = allocate_zeroed(allocator, sizeof *leaf);
            if (!leaf) {
                return false;
            }
            PUBLISH(&low->leaves[index_leaf_number(at)], leaf);
        }
    }
    return true;
}

static range_link *bucket_at(const range_index *index, uintptr_t address)
{
    index_leaf *leaf =
        atomic_load(&index_low_at(index, address)->leaves[index_leaf_number(address)]);
    return &leaf->buckets[index_bucket_number(address)];
}

/* The link that leads into a range from the bucket or cover that holds `at`. */
static range_link *link_to(const range_index *index, const indexed_range *range, uintptr_t at)
{
    if (covers_leaf(at, range_end(range))) {
        return &index_low_at(index, at)->covers[index_leaf_number(at)];
    }
    range_link *link = bucket_at(index, at);
    for (indexed_range *other; (other = atomic_load(link)) && other->start < range->start;) {
        link = &other->next;
    }
    return link;
}

static uintptr_t after_link(const indexed_range *range, uintptr_t at)
{
    return next_multiple(at, covers_leaf(at, range_end(range)) ? LEAF_SPAN : BUCKET_SPAN);
}

void range_index_insert(range_index *index, indexed_range *range)
{
    /* Only the last link can lead to something already, and the range takes that over first: it may
     * be reached through an earlier link, but is passed only by readers of its last bucket. */
    atomic_store_explicit(&range->next, NULL, memory_order_relaxed);
    for (uintptr_t at = range->start; at < range_end(range); at = after_link(range, at)) {
        range_link *link = link_to(index, range, at);
        PUBLISH(&range->next, atomic_load(link));
        PUBLISH(link, range);
    }
}

void range_index_remove(range_index *index, const indexed_range *range)
{
    for (uintptr_t at = range->start; at < range_end(range);) {
        range_link *link = link_to(index, range, at);
        at = after_link(range, at);
        PUBLISH(link, at < range_end(range) ? NULL : atomic_load(&range->next));
    }
}

bool range_index_leads_to(const range_index *index, const indexed_range *range)
{
    for (uintptr_t at = range->start; at < range_end(range); at = after_link(range, at)) {
        if (range_index_find(index, at) != range) {
            return false;
        }
    }
    return range_index_find(index, range_end(range) - 1) == range;
}

static void destroy_low(index_low *low, const roost_allocator *allocator)
{
    for (size_t i = 0; low && i < INDEX_FANOUT; i++) {
        release(allocator, atomic_load(&low->leaves[i]), sizeof(index_leaf));
    }
    release(allocator, low, sizeof *low);
}

void range_index_destroy(range_index *index, const roost_allocator *allocator)
{
    for (size_t i = 0; i < COUNT_OF(index->middles); i++) {
        index_middle *middle = atomic_load(&index->middles[i]);
        for (size_t j = 0; middle && j < INDEX_FANOUT; j++) {
            destroy_low(atomic_load(&middle->lows[j]), allocator);
        }
        release(allocator, middle, sizeof *middle);
    }
}
