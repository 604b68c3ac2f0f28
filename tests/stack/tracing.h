/* Watching the calling thread before each instruction, on either architecture. */
#ifndef ROOST_TESTS_STACK_TRACING_H
#define ROOST_TESTS_STACK_TRACING_H

#include "support/test.h"

/* Runs in a signal handler, on an alternate stack, with the signal's context. */
typedef void instruction_observer(void *context);

/* Runs `body` under the observer, which also sees a few instructions before and after it. */
void trace_instructions(void (*body)(void), instruction_observer *observer);

typedef struct step_history {
    uintptr_t last[64 * KIB];
} step_history;

/* An emulator translates the walker anew after each step in the library, so there a native
 * instruction is checked only once at each depth. */
static inline bool is_repeat(step_history *history, uintptr_t pc, size_t depth)
{
    uintptr_t *last = &history->last[pc / machine.instruction_unit % LENGTH_OF(history->last)];
    const uintptr_t before = *last;
    *last = pc << 16 | depth;
    return is_emulated() && *last == before;
}

#endif
