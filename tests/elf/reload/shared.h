/* Functions that two objects inline. Only maker.c has code for the first. */
#include "version.h"

extern volatile long rate;

inline __attribute__((always_inline)) long price(void)
{
    return rate * BY_VERSION(2, 3);
}

static inline __attribute__((always_inline)) long tax(void)
{
    return rate + BY_VERSION(20, 30);
}

static inline __attribute__((always_inline)) long fee(void)
{
    return rate + 7;
}
