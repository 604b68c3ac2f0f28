/* A chain is a series of compiled functions, each of which calls the next; the last calls a C
 * function, the leaf. The code itself records what a walk or a throw should find.
 *
 * A link's variables are its slots, then the preserved registers. It loads those that it owns from
 * `before`, makes its call, and stores them all to `after`, in a handler too. */
#ifndef ROOST_TESTS_STACK_CHAIN_H
#define ROOST_TESTS_STACK_CHAIN_H

#include "stack/procedure.h"

#define MOST_LINKS 12
#define MOST_CLAUSES 4
#define DATA_SLOTS (SLOT_COUNT - 2) /* handlers keep their two values in the others */
#define VARIABLE_COUNT (DATA_SLOTS + MOST_PRESERVED)
#define MOST_LINK_ROOTS (2 * VARIABLE_COUNT)

/* How a link reaches the next, or the leaf. */
typedef enum route {
    ROUTE_DIRECT,
    ROUTE_ENTRY,   /* a lazy entry */
    ROUTE_CALL,    /* C, then roost_call; the C code throws again what comes out of that */
    ROUTE_RUNTIME, /* the same under roost_call_runtime */
    ROUTE_NATIVE,  /* the same under roost_call_native */
    ROUTE_BARE,    /* as ROUTE_RUNTIME, with a function that has no .eh_frame in between */
    ROUTE_PLAIN,   /* C with no transition */
    ROUTE_QSORT,   /* a callback of qsort */
    ROUTE_COUNT
} route;

#define THROWING_ROUTES ROUTE_PLAIN /* exceptions pass those before this one */

typedef struct chain chain;
typedef struct chain_link chain_link;

/* A catch or a filter returns the exception from its link. The others resume. */
typedef struct link_clause {
    roost_clause_kind kind;
    uintptr_t type;
    uint32_t selector;
    bool throws; /* the handler ends by throwing its exception anew */
    int verdict; /* for the test's filter */
    chain_link *link;
} link_clause;

struct chain_link {
    frame_shape shape;
    route route;
    uint32_t saves;
    uint64_t before[VARIABLE_COUNT];
    roost_root roots[MOST_LINK_ROOTS];
    size_t root_count;
    link_clause clauses[MOST_CLAUSES]; /* from the innermost out */
    size_t clause_count;
    size_t holes; /* this many inner clauses guard all around the call, but not the call */
    bool cold_handlers;
    bool unmapped;       /* the call has no safepoint */
    uint32_t fault_kind; /* at the return address is a fault site, which reads from the result; */
                         /* it has the roots, and the call has none */

    chain *owner;
    char name[16];
    roost_handle handle;
    uintptr_t return_address;
    uintptr_t sp; /* of the call */
    uintptr_t handler_sp;
    uint64_t after[VARIABLE_COUNT];
};

typedef uint64_t chain_hook(chain *self);

struct chain {
    fixture *test;
    roost_stack *stack;
    size_t length;
    chain_link links[MOST_LINKS];
    chain_hook *leaf;
    chain_hook *pause; /* if set, each link calls it from a safepoint before and after its call */
    void (*handler)(const link_clause *clause, uint64_t exception, uint64_t second);
    uint32_t (*filter)(uint64_t exception, uintptr_t cfa, uintptr_t frame_pointer,
                       const link_clause *clause);
    void *user;
};

/* The calling thread's stack, or with bounds a fibre's. */
roost_stack *new_stack(roost_runtime *runtime, roost_window bounds);
roost_stack *own_stack(const fixture *test);

/* Gives the links random shapes, saves and values, and any of the first `routes` routes. */
void plan_chain(chain *self, fixture *test, roost_stack *stack, size_t length, size_t routes,
                chain_hook *leaf);
void install_chain(chain *self);

/* Through roost_call, which must give ROOST_OK. */
uint64_t run_chain(chain *self);
roost_status try_chain(chain *self, uint64_t *result);

chain_link *last_link(chain *self);
link_clause *add_clause(chain_link *link, roost_clause_kind kind, uintptr_t type);
bool owns_variable(const chain_link *link, size_t variable);

/* Calls `function`, from a frame that no .eh_frame describes. */
uint64_t call_barely(void *argument, uint64_t (*function)(void *));

#endif
