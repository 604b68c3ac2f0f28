/* Fibres on ucontext, switched as stack.h asks, and as the sanitizers ask. */
#ifndef ROOST_TESTS_STACK_FIBRE_H
#define ROOST_TESTS_STACK_FIBRE_H

#include "stack/chain.h"

#include <ucontext.h>

typedef struct fibre {
    roost_stack *stack;
    roost_extent memory; /* the stack, and an inaccessible page on either side */
    roost_action body;
    void *user;
    bool finished;

    ucontext_t context;
    ucontext_t resumer;
    const void *resumer_bottom;
    size_t resumer_size;
    void *sanitizer_fibre;
    void *sanitizer_resumer;
} fibre;

void open_fibre(fibre *self, roost_runtime *runtime, roost_action body, void *user);
void close_fibre(fibre *self);

/* Runs the fibre until it yields or finishes. The caller is on the stack `from`. */
void resume_fibre(fibre *self, roost_stack *from);
void yield_fibre(fibre *self);

#endif
