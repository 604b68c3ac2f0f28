/* The roots of the frame that a walker stands in. */
#ifndef ROOST_STACK_FRAME_ROOTS_H
#define ROOST_STACK_FRAME_ROOTS_H

#include "stack/collector.h"
#include "stack/walker.h"

/* A scan of one stack. A register that several frames list, because none of them saves it, must
 * move only once, and the outer frames' derived pointers need what it held before. */
typedef struct root_scan {
    roost_collector collector;
    const uint64_t *updated[ARCH_GENERAL_COUNT]; /* the place last updated for each register */
    uint64_t before[ARCH_GENERAL_COUNT];
} root_scan;

/* Updates roots of every kind, from the frame's tables. */
roost_status frame_update_roots(root_scan *scan, const walker *walk);

#endif
