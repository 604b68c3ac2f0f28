/* Words in order of first use, each once. All zeros is an empty set. */
#ifndef ROOST_BASE_WORD_SET_H
#define ROOST_BASE_WORD_SET_H

#include "base/buffer.h"
#include "base/map.h"

typedef struct word_set {
    buffer words;
    map numbers; /* from a word to its index plus one */
} word_set;

/* Gives the index of a word, adding it if it is new. Returns false for lack of memory. */
bool word_set_add(word_set *set, const roost_allocator *allocator, uintptr_t word,
                  uintptr_t *index);

void word_set_clear(word_set *set, const roost_allocator *allocator);
void word_set_release(word_set *set, const roost_allocator *allocator);

/* To be called after the words have been changed in place. Needs no memory. */
void word_set_renumber(word_set *set);

static inline size_t word_set_count(const word_set *set)
{
    return BUFFER_COUNT(uintptr_t, &set->words);
}

#endif
