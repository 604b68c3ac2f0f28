/* Repeatable random numbers: the high halves of a 64-bit linear congruential sequence. */
#ifndef ROOST_TESTS_SUPPORT_GENERATOR_H
#define ROOST_TESTS_SUPPORT_GENERATOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Any state is a valid seed. */
typedef struct generator {
    uint64_t state;
} generator;

static inline uint32_t random_half(generator *random)
{
    random->state = random->state * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)(random->state >> 32);
}

static inline uint64_t random_word(generator *random)
{
    const uint64_t high = random_half(random);
    return high << 32 | random_half(random);
}

/* From zero up to, but not including, `limit`. */
static inline uint32_t random_below(generator *random, size_t limit)
{
    return (uint32_t)((uint64_t)random_half(random) * limit >> 32);
}

static inline bool random_one_in(generator *random, size_t odds)
{
    return random_below(random, odds) == 0;
}

/* From 1 to 2^`bits`, with every order of magnitude as likely as any other. */
static inline size_t random_size(generator *random, unsigned bits)
{
    const size_t limit = (size_t)1 << random_below(random, bits + 1);
    return 1 + (size_t)random_below(random, limit);
}

static inline void random_fill(generator *random, void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        ((uint8_t *)bytes)[i] = (uint8_t)(random_half(random) >> 24);
    }
}

#endif
