/* A semispace heap that all threads share. */
#ifndef MOVING_GC_HEAP_H
#define MOVING_GC_HEAP_H

#include "vm.h"

#include <roost/types.h>

/* For attached threads. If the heap is full, this stops the world and moves every object. */
vm_reference heap_allocate(roost_runtime *runtime, size_t length, int64_t number);

/* From now on, every allocation moves every object. Call it before any thread allocates. */
void heap_stress(void);

size_t heap_collections(void);

#endif
