/* Linking, growing and walking a chain table. */
#include "base/chains.h"

void chain_table_init(chain_table *table)
{
    *table = (chain_table){table->first_buckets, .bits = CHAIN_FIRST_BITS};
}

static void release_buckets(chain_link **buckets, unsigned bits, const roost_allocator *allocator)
{
    if (bits != CHAIN_FIRST_BITS) {
        release(allocator, buckets, sizeof(uintptr_t) << bits);
    }
}

void chain_table_release(chain_table *table, const roost_allocator *allocator)
{
    release_buckets(table->buckets, table->bits, allocator);
}

void chain_push(chain_link **head, chain_link *link, uint64_t key)
{
    *link = (chain_link){*head, head, key};
    if (link->next) {
        link->next->previous = &link->next;
    }
    *head = link;
}

void chain_remove(chain_link *link)
{
    if (!link->previous) {
        return;
    }
    *link->previous = link->next;
    if (link->next) {
        link->next->previous = link->previous;
    }
    *link = (chain_link){0};
}

bool chain_table_reserve(chain_table *table, const roost_allocator *allocator, size_t count)
{
    if (count <= chain_table_capacity(table)) {
        return true;
    }
    const unsigned old_bits = table->bits;
    const unsigned bits = bit_width(count);
    chain_link **old = table->buckets;
    chain_link **buckets = allocate_zeroed(allocator, sizeof(uintptr_t) << bits);
    if (!buckets) {
        return false;
    }
    table->buckets = buckets;
    table->bits = bits;
    for (size_t i = 0; i < (size_t)1 << old_bits; i++) {
        for (chain_link *link = old[i]; link;) {
            chain_link *next = link->next;
            chain_add(table, link, link->key);
            link = next;
        }
    }
    release_buckets(old, old_bits, allocator);
    return true;
}

void chain_table_populate(chain_table *table, size_t count, lock *guard)
{
    table->population += count;
    while (!chain_table_reserve(table, &guard->allocator, table->population) &&
           lock_retry(guard, ROOST_ERROR_MEMORY)) {
    }
}

chain_link *chain_table_next(const chain_table *table, const chain_link *previous)
{
    chain_link *link = previous ? previous->next : NULL;
    for (size_t i = previous ? hash_to_bits(previous->key, table->bits) + 1 : 0;
         !link && i < chain_table_capacity(table); i++) {
        link = table->buckets[i];
    }
    return link;
}
