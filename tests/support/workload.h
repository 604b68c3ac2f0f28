/* A client that uses every part of the library, and copes with running out of memory. */
#ifndef ROOST_TESTS_SUPPORT_WORKLOAD_H
#define ROOST_TESTS_SUPPORT_WORKLOAD_H

#include <roost/runtime.h>

/* Creates a runtime, works with it and destroys it. When a step runs out of memory, this checks
 * that the step changed nothing, calls `relieve` with the allocator's user pointer, and takes the
 * step again. Returns how many steps failed. */
size_t run_workload(const roost_allocator *allocator, void (*relieve)(void *user));

#endif
