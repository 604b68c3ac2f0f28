/* A hash table whose links live inside its elements, so that adding and removing need no memory. A
 * key may be there many times. If the table cannot grow, it only gets slower. */
#ifndef ROOST_BASE_CHAINS_H
#define ROOST_BASE_CHAINS_H

#include "base/lock.h"
#include "base/numbers.h"

typedef struct chain_link {
    struct chain_link *next;
    struct chain_link **previous; /* NULL while it is in no table */
    uint64_t key;
} chain_link;

#define CHAIN_FIRST_BITS 5

typedef struct chain_table {
    chain_link **buckets;
    unsigned bits;
    size_t population; /* how many links it should have room for, which its user counts */
    chain_link *first_buckets[1 << CHAIN_FIRST_BITS];
} chain_table;

void chain_table_init(chain_table *table);
void chain_table_release(chain_table *table, const roost_allocator *allocator);

/* Makes room for so many links in all. Returns false for lack of memory. */
bool chain_table_reserve(chain_table *table, const roost_allocator *allocator, size_t count);

/* Adds to the population, and tries to make room. The lock is held, but may be dropped meanwhile.
 */
void chain_table_populate(chain_table *table, size_t count, lock *guard);

static inline chain_link **chain_bucket(const chain_table *table, uint64_t key)
{
    return &table->buckets[hash_to_bits(key, table->bits)];
}

/* `head` is a bucket, or the start of a chain that lies in no table. */
void chain_push(chain_link **head, chain_link *link, uint64_t key);

static inline void chain_add(chain_table *table, chain_link *link, uint64_t key)
{
    chain_push(chain_bucket(table, key), link, key);
}

/* A link that is in no table is ignored. */
void chain_remove(chain_link *link);

static inline size_t chain_table_capacity(const chain_table *table)
{
    return (size_t)1 << table->bits;
}

static inline chain_link *chain_search(chain_link *link, uint64_t key)
{
    while (link && link->key != key) {
        link = link->next;
    }
    return link;
}

/* The first link with a key, and the next with the same; or NULL. */
static inline chain_link *chain_first(const chain_table *table, uint64_t key)
{
    return chain_search(*chain_bucket(table, key), key);
}

static inline chain_link *chain_next(const chain_link *link)
{
    return chain_search(link->next, link->key);
}

/* The link after `previous` whatever its key, or NULL. Pass NULL to start. */
chain_link *chain_table_next(const chain_table *table, const chain_link *previous);

#endif
