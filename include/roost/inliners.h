/* Who inlined whom. A runtime maps each inlinee to the methods whose code has held a copy of it,
 * however deeply nested. A pair stays when that code is freed. Commits record what
 * roost_builder_inline declared, and tables that were saved elsewhere can be attached. */
#ifndef ROOST_INLINERS_H
#define ROOST_INLINERS_H

#include <roost/method.h>

#include <stdio.h>

ROOST_BEGIN_DECLARATIONS

/* Adds a pair, unless it is there already or either is no method. It refuses a module that was
 * never interned. Thread-safe. */
roost_status roost_inliners_record(roost_runtime *runtime, roost_method inlinee,
                                   roost_method inliner);

typedef struct roost_inliners_answer {
    size_t count;       /* of distinct inliners, however many there was room for */
    bool is_incomplete; /* an attached table has more, in modules that are not interned */
} roost_inliners_answer;

/* Stores the first `capacity` inliners of a method, in order of module and token, from the
 * runtime's own pairs and from every attached table. `inliners` may be NULL if there is no room.
 * It needs memory in proportion to the answer, and gives ROOST_ERROR_FORMAT if it meets damage in a
 * table. Thread-safe. */
roost_status roost_inliners_find(roost_runtime *runtime, roost_method inlinee,
                                 roost_method *inliners, size_t capacity,
                                 roost_inliners_answer *answer);

/* Saves the runtime's own pairs whose inliner is in one of `modules`, or all of them if that is
 * NULL. The bytes depend only on the pairs and on the modules' names and ids. `*size` is how many
 * there are; they are stored only if that is at most `capacity`. A table is limited to 4 GiB.
 * Thread-safe. */
roost_status roost_inliners_save(roost_runtime *runtime, const roost_module *modules,
                                 size_t module_count, uint8_t *bytes, size_t capacity,
                                 size_t *size);

/* Has queries search a saved table, in place, until the domain is destroyed. The bytes must last
 * that long. No damage to them leads a query out of bounds; a table that is plainly none gives
 * ROOST_ERROR_FORMAT here. Other damage may change answers unnoticed, so verify bytes that are in
 * doubt. Thread-safe. */
roost_status roost_inliners_attach(roost_domain *domain, const uint8_t *bytes, size_t size);

/* Checks all of a saved table, and gives ROOST_ERROR_FORMAT for the first fault. Thread-safe. */
roost_status roost_inliners_verify(const uint8_t *bytes, size_t size);

/* Prints a saved table's modules, and its pairs as far as they can be read. It fails as
 * roost_inliners_verify does. Thread-safe. */
roost_status roost_inliners_dump(const uint8_t *bytes, size_t size, FILE *stream);

ROOST_END_DECLARATIONS

#endif
