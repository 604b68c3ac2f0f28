/* Watching the calling thread before each instruction, on either architecture. */
#ifndef ROOST_TESTS_STACK_TRACING_H
#define ROOST_TESTS_STACK_TRACING_H

/* Runs in a signal handler, on an alternate stack, with the signal's context. */
typedef void instruction_observer(void *context);

/* Runs `body` under the observer, which also sees a few instructions before and after it. */
void trace_instructions(void (*body)(void), instruction_observer *observer);

#endif
