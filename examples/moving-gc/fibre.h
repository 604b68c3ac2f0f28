/* Fibres that stay on the thread that made them, and whose stacks Roost can walk. */
#ifndef MOVING_GC_FIBRE_H
#define MOVING_GC_FIBRE_H

#include <roost/stack.h>

typedef struct fibre fibre;

/* Makes a fibre that will run `body`. `home` is the stack of the calling thread. */
fibre *fibre_create(roost_stack *home, roost_action body, void *user);
void fibre_destroy(fibre *self);

/* Runs the fibre until it yields or ends. Returns false if it has ended. */
bool fibre_resume(fibre *self);

/* Returns from the running fibre to fibre_resume. */
void fibre_yield(void);

#endif
