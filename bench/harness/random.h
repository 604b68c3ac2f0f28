/* Pseudo-random numbers from a fixed seed, so that every run of a case does the same work. */
#ifndef BENCH_HARNESS_RANDOM_H
#define BENCH_HARNESS_RANDOM_H

#include <stdint.h>

/* A number from zero up to, but not including, `limit`. */
uint32_t random_below(uint32_t limit);

#endif
