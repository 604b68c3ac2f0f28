/* The machine's answer to every failure: say why, and stop. */
#ifndef MOVING_GC_CHECK_H
#define MOVING_GC_CHECK_H

#include <roost/status.h>

#include <stdio.h>
#include <stdlib.h>

static inline void require(bool holds, const char *complaint)
{
    if (!holds) {
        fprintf(stderr, "moving-gc: %s\n", complaint);
        _Exit(EXIT_FAILURE);
    }
}

static inline void check(roost_status status)
{
    require(status == ROOST_OK, roost_error_message());
}

#endif
