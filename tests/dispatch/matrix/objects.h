/* A moving heap whose objects, unlike those of stack/heap.h, have contents for stubs to read.
 *
 * A collection copies every object to the next space and fills the old one with junk. So a root
 * that is missed or moved twice has the wrong value, and reading through a stale one faults. */
#ifndef ROOST_TESTS_DISPATCH_MATRIX_OBJECTS_H
#define ROOST_TESTS_DISPATCH_MATRIX_OBJECTS_H

#include "support/test.h"

#define SPACE_COUNT 16
#define MEMBER_COUNT 2

typedef struct object {
    uintptr_t type;

    /* The rest are a delegate's. */
    uintptr_t invoke;
    uintptr_t receiver;
    uintptr_t members[MEMBER_COUNT];
} object;

enum {
    OBJECT_RECEIVER,
    OBJECT_DELEGATE,
    OBJECT_EXCEPTION,
    OBJECT_MEMBERS,
    OBJECT_ARGUMENTS = OBJECT_MEMBERS + MEMBER_COUNT,
    OBJECT_VARIABLES = OBJECT_ARGUMENTS + 16,
    OBJECTS_IN_SPACE = OBJECT_VARIABLES + 16
};

typedef struct object_heap {
    size_t collections;
    object spaces[SPACE_COUNT][OBJECTS_IN_SPACE];
} object_heap;

/* Where an object is now. */
object *object_at(object_heap *heap, size_t number);
uintptr_t address_of_object(object_heap *heap, size_t number);

/* Every other stack of the runtime must stand still. */
void move_every_object(object_heap *heap, roost_runtime *runtime);

#endif
