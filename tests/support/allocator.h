/* An allocator that counts, fails on request, and holds Roost to its side of the contract: no empty
 * request, the right size on release, and no call under a lock. Blocks come and go filled with
 * junk. Any thread may use it. */
#ifndef ROOST_TESTS_SUPPORT_ALLOCATOR_H
#define ROOST_TESTS_SUPPORT_ALLOCATOR_H

#include <roost/runtime.h>

#include <stdatomic.h>

typedef struct test_allocator {
    roost_allocator hooks;
    _Atomic size_t requests;
    _Atomic size_t refusals;
    _Atomic size_t live_blocks;
    _Atomic size_t live_bytes;
    size_t refuse_from; /* requests are numbered from zero */
    size_t refuse_until;
} test_allocator;

void allocator_init(test_allocator *memory);

/* Grants `granted` more requests, then refuses `refused`, which may be SIZE_MAX. */
void allocator_fail(test_allocator *memory, size_t granted, size_t refused);

void allocator_exhaust(test_allocator *memory);
void allocator_recover(test_allocator *memory);

#endif
