/* A hash table with linear probing over entries in the arena. The entries also form a list, newest
 * first, from which the table is refilled when it grows or a round is undone. */
#include "link/globals.h"

#include "base/hash.h"

#define FIRST_CAPACITY 256
#define GROWTH 4

struct saved_global {
    saved_global *next;
    global *entry;
    global before;
};

static global **find_place(const global_table *table, const char *name, size_t length,
                           uint32_t hash)
{
    const size_t mask = table->capacity - 1;
    for (size_t index = hash & mask;; index = (index + 1) & mask) {
        const global *entry = table->places[index];
        if (!entry || (entry->hash == hash && strncmp(entry->name, name, length) == 0 &&
                       entry->name[length] == '\0')) {
            return &table->places[index];
        }
    }
}

static void refill(global_table *table)
{
    const size_t mask = table->capacity - 1;
    memset(table->places, 0, table->capacity * sizeof(global *));
    table->count = 0;
    for (global *entry = table->newest; entry; entry = entry->older) {
        size_t index = entry->hash & mask;
        while (table->places[index]) {
            index = (index + 1) & mask;
        }
        table->places[index] = entry;
        table->count++;
    }
}

static bool grow(global_table *table)
{
    const roost_allocator *allocator = table->memory->allocator;
    const size_t capacity = table->places ? GROWTH * table->capacity : FIRST_CAPACITY;
    global **places = allocator->allocate(allocator->user, capacity * sizeof(global *));
    if (!places) {
        return false;
    }
    globals_release(table);
    table->places = places;
    table->capacity = capacity;
    refill(table);
    return true;
}

void globals_release(global_table *table)
{
    const roost_allocator *allocator = table->memory->allocator;
    if (table->places) {
        allocator->release(allocator->user, table->places, table->capacity * sizeof(global *));
    }
}

void globals_begin_round(global_table *table, uint32_t round_number)
{
    table->round_number = round_number;
    table->newest_before_round = table->newest;
    table->saved = NULL;
}

void globals_undo_round(global_table *table)
{
    for (const saved_global *saved = table->saved; saved; saved = saved->next) {
        *saved->entry = saved->before;
    }
    table->saved = NULL;
    if (table->newest != table->newest_before_round) {
        table->newest = table->newest_before_round;
        refill(table);
    }
}

static global *bring_into_round(global_table *table, global *entry)
{
    saved_global *saved = ARENA_NEW(table->memory, saved_global, 1);
    if (!saved) {
        return NULL;
    }
    *saved = (saved_global){table->saved, entry, *entry};
    table->saved = saved;
    entry->round_number = table->round_number;
    entry->stand_in = NULL;
    entry->next_wanted = NULL;
    entry->wanted = false;
    return entry;
}

static size_t length_without_default_version(const char *name)
{
    const char *end = strchrnul(name, '@');
    return end[0] == '\0' || end[1] == '@' ? (size_t)(end - name) : strlen(name);
}

global *globals_intern(global_table *table, const char *name)
{
    if (2 * table->count >= table->capacity && !grow(table)) {
        return NULL;
    }
    const size_t length = length_without_default_version(name);
    const uint32_t hash = hash_name(name, length);
    global **place = find_place(table, name, length, hash);
    if (*place) {
        const bool current = (*place)->round_number == table->round_number;
        return current ? *place : bring_into_round(table, *place);
    }
    const char *plain = name[length] == '\0' ? name : arena_copy_text(table->memory, name, length);
    global *entry = plain ? ARENA_NEW(table->memory, global, 1) : NULL;
    if (entry) {
        *entry = (global){table->newest, plain, .hash = hash, .round_number = table->round_number};
        *place = table->newest = entry;
        table->count++;
    }
    return entry;
}

const global *globals_find(const global_table *table, const char *name)
{
    const size_t length = strlen(name);
    return table->places ? *find_place(table, name, length, hash_name(name, length)) : NULL;
}
