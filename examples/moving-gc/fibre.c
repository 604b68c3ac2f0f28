/* Fibres on swapcontext. Roost switches no stacks, and asks only that a fibre start in
 * roost_stack_run and that each switch be made under roost_stack_suspend. */
#include "fibre.h"

#include "check.h"
#include "sanitizers.h"

#include <ucontext.h>

#define STACK_SIZE ((size_t)256 * 1024)

/* One end of a switch. */
typedef struct side {
    roost_stack *stack;
    ucontext_t context;
    void *sanitizer;
} side;

struct fibre {
    side own;
    side home;
    roost_action body;
    void *user;
    bool ended;
    uint8_t memory[STACK_SIZE];
};

static _Thread_local fibre *running;

static void switch_sides(side *from, side *to)
{
    void *saved = sanitizer_leave(to->sanitizer, roost_stack_bounds(to->stack));
    require(swapcontext(&from->context, &to->context) == 0, "cannot switch fibres");
    sanitizer_arrive(saved);
}

static void switch_in(void *user)
{
    fibre *self = user;
    switch_sides(&self->home, &self->own);
}

static void switch_out(void *user)
{
    fibre *self = user;
    switch_sides(&self->own, &self->home);
}

static void start(void)
{
    sanitizer_arrive(NULL);
    fibre *self = running;
    roost_stack_run(self->own.stack, self->body, self->user);
    self->ended = true;
    switch_out(self); /* the stack is empty now, so there is nothing to suspend */
}

fibre *fibre_create(roost_stack *home, roost_action body, void *user)
{
    fibre *self = calloc(1, sizeof *self);
    require(self != NULL, "out of memory");
    self->home = (side){.stack = home, .sanitizer = sanitizer_current_fibre()};
    self->own.sanitizer = sanitizer_create_fibre();
    self->body = body;
    self->user = user;

    roost_window bounds = {(uintptr_t)self->memory, (uintptr_t)self->memory + STACK_SIZE};
    check(roost_stack_create(roost_stack_runtime(home),
                             ROOST_OPTIONS(roost_stack_options, .bounds = bounds),
                             &self->own.stack));

    require(getcontext(&self->own.context) == 0, "cannot make a fibre");
    self->own.context.uc_stack = (stack_t){.ss_sp = self->memory, .ss_size = STACK_SIZE};
    makecontext(&self->own.context, start, 0);
    return self;
}

void fibre_destroy(fibre *self)
{
    roost_stack_destroy(self->own.stack);
    sanitizer_destroy_fibre(self->own.sanitizer);
    free(self);
}

bool fibre_resume(fibre *self)
{
    if (!self->ended) {
        running = self;
        roost_stack_suspend(self->home.stack, switch_in, self);
    }
    return !self->ended;
}

void fibre_yield(void)
{
    roost_stack_suspend(running->own.stack, switch_out, running);
}
