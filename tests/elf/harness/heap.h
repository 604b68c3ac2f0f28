/* The host of the programs in managed/: a heap, and their output. */
#ifndef TESTS_ELF_HARNESS_HEAP_H
#define TESTS_ELF_HARNESS_HEAP_H

#include <roost/roost.h>

#define MOST_OUTPUT 256

typedef struct managed_output {
    long values[MOST_OUTPUT];
    size_t count;
    size_t host_calls;
    size_t collections;
    size_t moves;
} managed_output;

/* Has the rig's host supply what the programs use. */
void heap_offer(void);

/* Runs a normally compiled program, with objects that stay where they are. */
managed_output heap_run_still(void (*program)(void));

/* Runs an imported program, and moves every object whenever it calls the host. */
managed_output heap_run_moving(uintptr_t program);

/* The status with which the process ends if the collector meets something that is no object. */
#define EXIT_BAD_ROOT 9

#endif
