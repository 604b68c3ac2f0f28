/* A 64-bit linear congruential generator with Knuth's constants. Only the high half of the state
 * is used, since the low bits have short periods. */
#include "harness/random.h"

uint32_t random_below(uint32_t limit)
{
    static uint64_t state = 1;
    state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(((state >> 32) * limit) >> 32);
}
