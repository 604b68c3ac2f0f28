/* Sorting and searching words, without the memory that qsort may allocate. To sort anything else,
 * put its key in the high bits of a word and its index in the low ones. */
#ifndef ROOST_BASE_SORT_H
#define ROOST_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>

void sort_words(uint64_t *words, size_t count);

/* How many of the sorted words are less than `value`. */
size_t words_below(const uint64_t *words, size_t count, uint64_t value);

#endif
