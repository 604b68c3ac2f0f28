/* Chains whose frames can be deoptimised. Every safepoint of a link has a snapshot of all the
 * variables that the link owns, dealt out among one to three source frames.
 *
 * The handler checks those values, logs the frame, and runs the test's hook. Then it adds one to
 * the call's result, or throws the exception on. So a result counts the frames that it passed. */
#ifndef ROOST_TESTS_LIFE_DETOURS_H
#define ROOST_TESTS_LIFE_DETOURS_H

#include "life/life.h"
#include "stack/heap.h"
#include "stack/walks.h"

#define LINK(number) (UINT32_C(1) << (number))
#define ALL_LINKS UINT32_MAX

typedef struct detour {
    size_t link;
    roost_deoptimisation_cause cause;
    uintptr_t return_address;
} detour;

/* Returns true if it has finished the frame's work itself. */
typedef bool detour_hook(const roost_deoptimisation *frame, size_t link);

typedef struct detour_scene {
    chain program;
    root_model model;
    model_heap heap;
    const roost_signature *plain; /* no results are references */
    uint32_t without_snapshots;   /* a bit for each link */
    uint32_t doomed;              /* the links that invalidate_doomed invalidates */
    bool trusts_values;           /* the handler does not check them, which takes many steps */
    detour_hook *hook;

    detour log[MOST_LINKS];
    size_t logged;
    uint32_t epochs[MOST_LINKS]; /* the last that each link lived to see */
} detour_scene;

extern detour_scene detours;

/* Restarts the fixture, and plans a chain with roots of all kinds on its thread's stack. The
 * runtime's `catches` invalidates the doomed links, and takes every exception. */
void plan_detours(fixture *test, size_t length, size_t routes, chain_hook *leaf);

/* The same, with a random length and random links doomed. */
void plan_random_detours(fixture *test, size_t routes, chain_hook *leaf);

void install_detours(void);

/* Invalidates those links, and waits. */
void invalidate_links(uint32_t links);
void invalidate_doomed(void);

/* Moves every object. No other thread may be running. */
void move_objects(void);

/* Leaves that invalidate the doomed links, and then return LEAF_RESULT or throw an object. */
uint64_t invalidate_and_return(chain *self);
uint64_t invalidate_and_throw(chain *self);

/* Where that object is now. */
uint64_t thrown_object(void);

/* The values of the frame's snapshot must be the link's variables, as they are now. */
void ensure_snapshot_is_read(const roost_deoptimisation *frame, size_t link);

/* A hook that moves every object and reclaims, and then makes that check. */
bool collect_and_read_again(const roost_deoptimisation *frame, size_t link);

/* Exactly these links were deoptimised, from the innermost out, and none of them ran on. */
void assert_deoptimised(uint32_t links, roost_deoptimisation_cause cause);

/* Each of these links ran to its end, with its variables intact. */
void assert_ran_on(uint32_t links);

/* Both of those for the doomed links and the rest, given what a chain with LEAF_RESULT returned. */
void assert_doomed_links_return(uint64_t result);

/* How many links of the chain are in the set. */
size_t count_links(uint32_t links);

#endif
