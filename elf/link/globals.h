/* The names that objects share: global symbols, and the signatures of groups.
 *
 * A round may change any entry that it has interned. The table saves an older entry the first time
 * that a round interns it, so that the round can be undone without memory. */
#ifndef ELF_LINK_GLOBALS_H
#define ELF_LINK_GLOBALS_H

#include "read/object.h"

struct global {
    global *older;
    const char *name;
    symbol *definition;    /* by an input; final once its round has linked */
    const object *definer; /* the input */
    archive_member *offer; /* the first member that could define it */
    symbol *stand_in;      /* this round's answer from the linker or the host, if there is none */
    global *next_wanted;
    uint32_t hash;
    uint32_t round_number; /* the last that interned it */
    bool wanted;           /* this round refers to it, and not weakly */
    bool hidden;
    bool required;
    bool group_taken;
};

typedef struct saved_global saved_global;

typedef struct global_table {
    arena *memory;
    global **places; /* open addressing; a power of two, at most half full */
    size_t capacity;
    size_t count;
    global *newest;

    uint32_t round_number;
    global *newest_before_round;
    saved_global *saved;
} global_table;

void globals_begin_round(global_table *table, uint32_t round_number);

/* Puts the table back as it was when the round began. */
void globals_undo_round(global_table *table);

/* Gives the entry for `name`, which must outlive it, or NULL if there is no memory. A default
 * version, "name@@VERSION", is the plain name. */
global *globals_intern(global_table *table, const char *name);

const global *globals_find(const global_table *table, const char *name);

void globals_release(global_table *table);

#endif
