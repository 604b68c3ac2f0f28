/* The recorded pairs, in one block: an array of entries, and two indexes of their numbers. One is
 * keyed by the whole pair, to refuse duplicates; the other by the inlinee, and holds its latest
 * entry. Both are open-addressed, at most half full, and compare whole keys. */
#include "life/inliners.h"
#include "meta/inliner_table.h"

#define FIRST_BITS 5
#define MOST_BITS 31

typedef enum index_key {
    BY_INLINEE,
    BY_PAIR,
    INDEXES
} index_key;

static size_t capacity(const inliner_map *inliners)
{
    return inliners->bits != 0 ? (size_t)1 << inliners->bits : 0;
}

static size_t footprint(const inliner_map *inliners)
{
    return capacity(inliners) * (sizeof(inliner_entry) + sizeof(uint32_t) * 2 * INDEXES);
}

static bool is_same(roost_method a, roost_method b)
{
    return method_to_word(a) == method_to_word(b);
}

/* The slot that has this key, or else the empty one where it would go. */
static uint32_t *find_slot(const inliner_map *inliners, index_key key, inliner_pair pair)
{
    const size_t slot_count = 2 * capacity(inliners);
    uint32_t *slots = (uint32_t *)(inliners->entries + capacity(inliners)) + key * slot_count;
    uint64_t hash = method_to_word(pair.inlinee);
    if (key == BY_PAIR) {
        hash = hash_to_bits(hash, 63) ^ method_to_word(pair.inliner);
    }
    for (size_t at = hash_to_bits(hash, inliners->bits + 1);; at = (at + 1) & (slot_count - 1)) {
        const inliner_pair *held = slots[at] != 0 ? &inliners->entries[slots[at] - 1].pair : NULL;
        if (!held || (is_same(held->inlinee, pair.inlinee) &&
                      (key == BY_INLINEE || is_same(held->inliner, pair.inliner)))) {
            return &slots[at];
        }
    }
}

void inliner_map_init(inliner_map *inliners)
{
    *inliners = (inliner_map){0};
    list_init(&inliners->attached);
}

void inliner_map_destroy(inliner_map *inliners, const roost_allocator *allocator)
{
    release(allocator, inliners->entries, footprint(inliners));
}

bool inliner_map_reserve(inliner_map *inliners, const roost_allocator *allocator, size_t count)
{
    if (count <= capacity(inliners) - inliners->count) {
        return true;
    }
    inliner_map grown = {
        .bits = (unsigned)size_max(bit_width(inliners->count + count - 1), FIRST_BITS)};
    grown.entries = grown.bits <= MOST_BITS ? allocate_zeroed(allocator, footprint(&grown)) : NULL;
    if (!grown.entries) {
        return false;
    }
    for (uint32_t i = 0; i < inliners->count; i++) {
        inliner_map_add(&grown, inliners->entries[i].pair);
    }
    inliner_map_destroy(inliners, allocator);
    inliners->entries = grown.entries;
    inliners->bits = grown.bits;
    return true;
}

void inliner_map_add(inliner_map *inliners, inliner_pair pair)
{
    if (pair.inlinee.module == 0 || pair.inliner.module == 0) {
        return;
    }
    uint32_t *own = find_slot(inliners, BY_PAIR, pair);
    if (*own == 0) {
        uint32_t *latest = find_slot(inliners, BY_INLINEE, pair);
        inliners->entries[inliners->count++] = (inliner_entry){pair, *latest};
        *own = inliners->count;
        *latest = inliners->count;
    }
}

uint32_t inliner_map_latest(const inliner_map *inliners, roost_method inlinee)
{
    return inliners->entries ? *find_slot(inliners, BY_INLINEE, (inliner_pair){.inlinee = inlinee})
                             : 0;
}
