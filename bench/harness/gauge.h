/* The quantities that benchmarks measure. */
#ifndef BENCH_HARNESS_GAUGE_H
#define BENCH_HARNESS_GAUGE_H

#include <stddef.h>
#include <stdint.h>

/* Wall-clock nanoseconds since some fixed moment. */
uint64_t gauge_now(void);

/* The time since `start`, a reading of gauge_now. */
double gauge_nanoseconds_each(uint64_t start, size_t operations);
double gauge_milliseconds(uint64_t start);

/* The process's proportional set size in bytes, after malloc has given back what it can. Unlike
 * the resident set size, it counts a page once even if it is mapped twice. */
double gauge_memory(void);

#endif
