/* The writer's side of read sections. */
#include "index/read_sections.h"

bool read_sections_advance(read_sections *sections)
{
    const unsigned other = read_sections_phase(sections) ^ 1;
    /* Either the loads below see a reader's add, or that reader's loads see what was unlinked. */
    atomic_thread_fence(memory_order_seq_cst);
    for (size_t i = 0; i < COUNT_OF(sections->shards); i++) {
        /* Pairs with read_sections_leave. */
        if (atomic_load_explicit(&sections->shards[i].count[other], memory_order_acquire) != 0) {
            return false;
        }
    }
    atomic_store_explicit(&sections->phase, other, memory_order_relaxed);
    return true;
}

void read_sections_reset_in_child(read_sections *sections)
{
    for (size_t i = 0; i < COUNT_OF(sections->shards); i++) {
        atomic_store_explicit(&sections->shards[i].count[0], 0, memory_order_relaxed);
        atomic_store_explicit(&sections->shards[i].count[1], 0, memory_order_relaxed);
    }
    sections->forks++;
}
