/* The search for free granules, against first fit done the slow way. */
#include "heap/area.h"

#include "support/process.h"
#include "support/test.h"

#define START ((uintptr_t)1 << 32) /* never touched */
#define SIZE (512 * KIB)
#define GRANULES (SIZE / ROOST_GRANULE)
#define SLOTS 150

static bool taken[GRANULES];

static void model_mark(roost_extent range, bool value)
{
    memset(taken + (range.start - START) / ROOST_GRANULE, value, range.size / ROOST_GRANULE);
}

static uintptr_t model_find(size_t size, size_t alignment)
{
    uintptr_t candidate = START;
    for (uintptr_t at = START; at < START + SIZE; at += ROOST_GRANULE) {
        if (taken[(at - START) / ROOST_GRANULE]) {
            candidate = at / alignment * alignment + alignment;
        } else if (at + ROOST_GRANULE == candidate + size) {
            return candidate;
        }
    }
    return 0;
}

static size_t model_empty_pages(roost_extent range)
{
    size_t bytes = 0;
    for (uintptr_t page = range.start / page_bytes() * page_bytes();
         page < range.start + range.size; page += page_bytes()) {
        const bool *granules = taken + (page - START) / ROOST_GRANULE;
        bytes += memchr(granules, true, page_bytes() / ROOST_GRANULE) ? 0 : page_bytes();
    }
    return bytes;
}

TEST(search_finds_the_lowest_range_that_fits)
{
    static uint64_t tables[2 * KIB];
    assert_true(area_table_size(SIZE) <= sizeof tables);
    area space;
    area_init(&space, START, SIZE, tables);
    roost_extent live[SLOTS] = {{0}};
    size_t misses = 0;
    for (size_t step = 0; step < repetitions(8000); step++) {
        roost_extent *slot = &live[random_below(&test->random, SLOTS)];
        if (slot->size != 0) {
            assert_true(area_is_taken(&space, slot->start, slot->size));
            model_mark(*slot, false);
            assert_int_equal(area_give_back(&space, slot->start, slot->size),
                             model_empty_pages(*slot));
            slot->size = 0;
            continue;
        }
        const size_t size = ROOST_GRANULE * random_size(&test->random, 13);
        const size_t alignment = (size_t)ROOST_GRANULE << (random_size(&test->random, 3) - 1);
        const uintptr_t found = area_find(&space, size, alignment, SIZE_MAX);
        assert_int_equal(found, model_find(size, alignment));
        if (found == 0) {
            misses++;
            continue;
        }
        *slot = (roost_extent){found, size};
        area_take(&space, found, size);
        area_set_resident(&space, found, size, true);
        model_mark(*slot, true);
        assert_ok(area_verify(&space));
    }
    assert_int_not_equal(misses, 0);
}
