/* Measures Roost beside a peer. A round gives each side one turn, and the side that goes first
 * changes from round to round. A side's figure is the median of its turns. */
#ifndef BENCH_HARNESS_COMPARE_H
#define BENCH_HARNESS_COMPARE_H

#include <stdbool.h>
#include <stddef.h>

/* One turn: does the work, checks the answers and returns the figure. Lower is better. */
typedef double (*comparison_side)(void *work);

typedef struct comparison {
    comparison_side roost;
    comparison_side peer;
    comparison_side other_peer; /* optional: the peer another way; the better figure counts */
    void *work;                 /* given to every turn */
    const char *unit;
    size_t rounds; /* fewer are run, with a warning, if the case would take too long */
    bool isolated; /* every turn runs in a child process of its own */
} comparison;

/* Prints Roost's figure, the peer's figure and the unit on one line, with tabs between. */
void compare(const comparison *plan);

#endif
