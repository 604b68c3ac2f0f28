/* The language that the soak test runs. Its methods form chains: each takes a step, calls the next,
 * and mixes its own number and its receiver's into the result. Some catch what is thrown.
 *
 * Each method's code relies on one of a few facts, and has that fact's value compiled in. It checks
 * the value when it starts and after every call, so old code that runs ends the process. */
#ifndef ROOST_TESTS_LIFE_SOAK_LANGUAGE_H
#define ROOST_TESTS_LIFE_SOAK_LANGUAGE_H

#include "call/client.h"
#include "life/life.h"

#define METHOD_COUNT 512
#define CALL_STRIDE 103 /* method n calls method n + CALL_STRIDE, if there is one */
#define FACT_COUNT 16
#define BODY_PADDING (2 * KIB)

typedef enum soak_event {
    EVENT_RESULT,
    EVENT_EXCEPTION,
    EVENT_COMMIT,
    EVENT_STALE_COMMIT,
    EVENT_FULL_HEAP,
    EVENT_REPLACEMENT,
    EVENT_WAIT,
    EVENT_RETURN_DEOPTIMISED,
    EVENT_THROW_DEOPTIMISED,
    EVENT_COLLECTION,
    EVENT_SWITCH,
    EVENT_UNLOADING,
    EVENT_SAMPLE,
    EVENT_COUNT
} soak_event;

/* Signal-safe. They order nothing, so they hide no race from ThreadSanitizer. */
void note_event(soak_event event);
size_t count_events(soak_event event);

/* One line of execution: a thread's own, or a fibre's. */
typedef struct task {
    roost_stack *stack;
    generator random;
    void (*pause)(struct task *self); /* what a step does; objects may move meanwhile */
    uint32_t thrower;                 /* the method whose step throws the receiver */
} task;

void open_language(fixture *test, size_t budget);

/* Calls a random method on a random object, and checks what comes of it. */
void run_random_call(task *self);

/* Changes a fact, invalidates, waits, and from then on forbids code that has an earlier value. */
void change_fact(uint32_t number);

/* Compiles a method anew, and has that replace whatever code its entry leads to. */
void recompile(uint32_t method, generator *random);

/* Makes a domain that provides a method from now on, through a delegate and an entry of its own. */
roost_domain *load_override(uint32_t method);

/* Walks the cursor to its end. The frames must be those of a chain. Gives how many there were. */
size_t ensure_sample_is_a_chain(roost_cursor *cursor);

#endif
