/* A model of a moving heap. Objects are only addresses: each epoch has a space of its own, with the
 * objects in another order, so a root that is missed, moved twice or moved with the wrong base ends
 * up with the wrong value. */
#ifndef ROOST_TESTS_STACK_HEAP_H
#define ROOST_TESTS_STACK_HEAP_H

#include "stack/chain.h"

#define OBJECT_COUNT 16

typedef struct model_heap {
    uint32_t epoch;
    size_t moves;
    roost_collector collector; /* moves objects from this epoch to the next */
} model_heap;

void open_heap(model_heap *heap);
uintptr_t object_address(uint32_t object, uint32_t epoch);

/* What a variable holds. One that is not a root must never change. */
typedef struct variable_model {
    bool holds_object;
    roost_root_kind kind;
    uint32_t object;
    int32_t offset;
    uint64_t bits; /* all of it if it holds no object */
} variable_model;

typedef struct root_model {
    variable_model variables[MOST_LINKS][VARIABLE_COUNT];
} root_model;

/* Makes random variables of each link roots of the first `kinds` kinds, in a random order. */
void plan_roots(root_model *model, chain *program, size_t kinds);

void set_variables(const root_model *model, chain *program, size_t link, uint32_t epoch);
void ensure_variables(const root_model *model, const chain *program, size_t link, uint32_t epoch);

#endif
