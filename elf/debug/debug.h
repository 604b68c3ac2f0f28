/* What an object's DWARF says of its functions. It is read once, while the object is linked, into
 * the arena, and never changes afterwards. So installs need neither libdw nor its memory. */
#ifndef ELF_DEBUG_DEBUG_H
#define ELF_DEBUG_DEBUG_H

#include "linker.h"

#include <roost/origin.h>

/* A function as the source has it. Its clones, parts and inlined copies in one object share it. */
typedef struct routine {
    struct routine *next; /* in its object */
    const char *name;     /* the linkage name, or else the plain one */
    const char *plain_name;
    const char *file;     /* or NULL */
    const function *body; /* the copy that is no clone or part, or NULL */
    roost_method method;  /* set only if it is inlined */
    bool is_global;
    bool is_inlined;

    /* Notes for reading. */
    struct routine *next_in_bucket;
    const void *entry; /* which tells it from the others */
    const function *last_inliner;
} routine;

/* In these two, `inlining` counts the function's own copies from one. */
typedef struct inlined_copy {
    routine *inlinee;
    roost_origin call; /* it is in an earlier copy, if in any */
    bool is_listed;    /* it stands for all copies of its inlinee, in all parts of the function */
} inlined_copy;

typedef struct source_row {
    roost_origin origin;
    uint32_t offset; /* in the section */
} source_row;

typedef struct function_source {
    const routine *subject; /* NULL if only the line table knows of the function */
    const inlined_copy *copies;
    const source_row *rows; /* in order of offset; NULL if nothing is known */
    uint32_t copy_count;
    uint32_t row_count;
} function_source;

struct debug_info {
    function_source *functions; /* by token */
    routine *routines;
};

/* The step of a link that reads the DWARF of the round's objects, once their symbols are resolved,
 * and gives every inlinee a method. */
roost_status debug_read_round(link_round *round);

/* Gives the builder the inlined copies and the origins of a function, which has this number there
 * and whose object has debug information. */
void debug_emit(roost_builder *builder, const function *item, uint32_t number);

/* These go through `first` and the rounds that linked after it, in order. */

typedef void (*debug_inliner_visitor)(void *user, const roost_elf_inliner *inliner,
                                      const char *plain_name);
typedef void (*debug_function_visitor)(void *user, const object *owner,
                                       const roost_elf_function *function);

void debug_visit_inliners(const link_round *first, debug_inliner_visitor visitor, void *user);
void debug_visit_functions(const link_round *first, debug_function_visitor visitor, void *user);

/* The name of the first file that fails roost_elf_check_debug, or NULL. */
const char *debug_find_lacking(const link_round *first);

/* Whether an inlinee with these names answers a query for `wanted`, which may be NULL. */
static inline bool debug_is_called(const char *name, const char *plain_name, const char *wanted)
{
    if (!wanted || strcmp(name, wanted) == 0) {
        return true;
    }
    /* A template's arguments may be left out, but not half of "operator<<". */
    const size_t length = strlen(wanted);
    return strncmp(plain_name, wanted, length) == 0 &&
           (plain_name[length] == '\0' ||
            (plain_name[length] == '<' &&
             strncmp(plain_name, "operator", strlen("operator")) != 0));
}

#endif
