/* Functions that two objects inline. Only maker.c has code for the first. */
#include "version.h"

inline __attribute__((always_inline)) long price(void)
{
    extern volatile long rate;
    return rate * BY_VERSION(2, 3);
}

static inline __attribute__((always_inline)) long tax(void)
{
    extern volatile long rate;
    return rate + BY_VERSION(20, 30);
}

static inline __attribute__((always_inline)) long fee(void)
{
    extern volatile long rate;
    return rate + 7;
}
