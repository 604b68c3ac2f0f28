/* Each block is preceded by its size. The counts are relaxed, so that they order nothing and hide
 * no race from ThreadSanitizer. */
#include "support/allocator.h"

#include "support/locks.h"
#include "support/test.h"

#define HEADER_SIZE 16
#define FRESH_JUNK 0xa5
#define DEAD_JUNK 0xdb

static size_t tally(_Atomic size_t *total, size_t amount)
{
    return atomic_fetch_add_explicit(total, amount, memory_order_relaxed);
}

static void *allocate_block(void *user, size_t size)
{
    test_allocator *memory = user;
    ensure(size != 0);
    ensure(locks_held() == 0);
    const size_t request = tally(&memory->requests, 1);
    if (request >= memory->refuse_from && request < memory->refuse_until) {
        tally(&memory->refusals, 1);
        return NULL;
    }
    uint8_t *header = malloc(HEADER_SIZE + size);
    ensure(header);
    memcpy(header, &size, sizeof size);
    tally(&memory->live_blocks, 1);
    tally(&memory->live_bytes, size);
    return memset(header + HEADER_SIZE, FRESH_JUNK, size);
}

static void release_block(void *user, void *block, size_t size)
{
    test_allocator *memory = user;
    ensure(block);
    ensure(locks_held() == 0);
    uint8_t *header = (uint8_t *)block - HEADER_SIZE;
    ensure(memcmp(header, &size, sizeof size) == 0);
    tally(&memory->live_blocks, SIZE_MAX);
    tally(&memory->live_bytes, 0 - size);
    memset(header, DEAD_JUNK, HEADER_SIZE + size);
    __asm__ volatile("" : : "r"(header) : "memory"); /* or the fill is dropped as a dead store */
    free(header);
}

void allocator_init(test_allocator *memory)
{
    *memory = (test_allocator){.hooks = {allocate_block, release_block, memory}};
}

void allocator_fail(test_allocator *memory, size_t granted, size_t refused)
{
    memory->refusals = 0;
    memory->refuse_from = memory->requests + granted;
    memory->refuse_until = refused == SIZE_MAX ? SIZE_MAX : memory->refuse_from + refused;
}

void allocator_exhaust(test_allocator *memory)
{
    allocator_fail(memory, 0, SIZE_MAX);
}

void allocator_recover(test_allocator *memory)
{
    memory->refuse_until = 0;
}
