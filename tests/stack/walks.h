/* Checking walks against what a chain recorded. These serve on any thread, and in handlers. */
#ifndef ROOST_TESTS_STACK_WALKS_H
#define ROOST_TESTS_STACK_WALKS_H

#include "stack/chain.h"

#include <signal.h>

typedef enum walk_start {
    FROM_HERE,
    FROM_STACK,
    FROM_SIGNAL
} walk_start;

/* The frame must be that of the link at its call, with the registers that the chain gave it. */
void ensure_frame_is(const roost_cursor *cursor, const roost_frame *frame, const chain_link *link);

/* A walk must give every link and end as complete; and a trace of each length must agree. */
void ensure_whole_walk(const chain *self, walk_start start, void *context);

/* Leaves that make that check, and return LEAF_RESULT. */
#define LEAF_RESULT 42
uint64_t walk_from_here(chain *self);
uint64_t walk_from_stack(chain *self);

/* How a walk from here or from the stack ends, and how many frames it gives. */
roost_walk_state count_frames(const roost_stack *stack, walk_start start, size_t *count);

/* A signal handler, if asked on an alternate stack, until remove_handler. */
typedef void signal_handler(int number, siginfo_t *info, void *context);
void install_handler(int number, signal_handler *handler, bool on_alternate_stack);
void remove_handler(int number);

#endif
