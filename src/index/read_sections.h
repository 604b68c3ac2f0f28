/* Knowing when no reader can still hold something that was unlinked.
 *
 * A reader adds one to a counter of the current phase, and later takes it off the same counter.
 * That needs no registration, thread-local storage or retry, so it nests and works in a signal
 * handler.
 *
 * A writer advances to the other phase once it sees all of that phase's counters at zero. Two
 * advances after an unlinking have therefore seen every counter at zero, and any reader that they
 * missed began too late to find the object. A reader that counts itself in a phase that has just
 * ended is no exception, since both phases are waited for. New readers join the current phase, so
 * the other one drains however busy they are. */
#ifndef ROOST_INDEX_READ_SECTIONS_H
#define ROOST_INDEX_READ_SECTIONS_H

#include "base/numbers.h"

#include <stdatomic.h>

#define READER_SHARD_BITS 4
#define CACHE_LINE_SIZE 64

typedef struct reader_shard {
    _Atomic size_t count[2];
    uint8_t padding[CACHE_LINE_SIZE - 2 * sizeof(size_t)];
} reader_shard;

/* All zeros is the initial state. */
typedef struct read_sections {
    reader_shard shards[1 << READER_SHARD_BITS];
    _Atomic unsigned phase;
    unsigned forks; /* changes only in a child that has one thread */
    uint8_t padding[CACHE_LINE_SIZE];
} read_sections;

typedef struct read_ticket {
    _Atomic size_t *count;
    unsigned forks;
} read_ticket;

static inline unsigned read_sections_phase(const read_sections *sections)
{
    return atomic_load_explicit(&sections->phase, memory_order_relaxed);
}

/* `stack` is an address on the caller's stack, which spreads threads over the shards. */
static inline read_ticket read_sections_enter(read_sections *sections, uintptr_t stack)
{
    reader_shard *shard = &sections->shards[hash_to_bits(stack >> 16, READER_SHARD_BITS)];
    const read_ticket ticket = {&shard->count[read_sections_phase(sections)], sections->forks};
    atomic_fetch_add(ticket.count, 1); /* pairs with the fence in read_sections_advance */
    return ticket;
}

static inline void read_sections_leave(const read_sections *sections, read_ticket ticket)
{
    if (LIKELY(ticket.forks == sections->forks)) {
        /* Pairs with the loads in read_sections_advance. */
        atomic_fetch_sub_explicit(ticket.count, 1, memory_order_release);
    }
}

/* Moves to the other phase if it has no readers, and says whether it did. If so, whatever was
 * unlinked the last time that this phase was current is now free. The caller serialises writers. */
bool read_sections_advance(read_sections *sections);

/* Forgets the sections of threads that a fork left behind. */
void read_sections_reset_in_child(read_sections *sections);

#endif
