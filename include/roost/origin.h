/* What each instruction was compiled from. */
#ifndef ROOST_ORIGIN_H
#define ROOST_ORIGIN_H

#include <roost/builder.h>

ROOST_BEGIN_DECLARATIONS

/* A source line, or a bytecode offset if there is no file. Fields that stay zero cost no space. */
typedef struct roost_origin {
    const char *file; /* may be NULL */
    uint32_t line;    /* or the bytecode offset */
    uint32_t column;
} roost_origin;

/* Gives the origin of the instructions from `position` to the end of the function or cold part
 * around it, until another overrides it. Within a section, origins come in order of position. The
 * file's name is copied. Errors are the builder's. One thread. */
void roost_builder_origin(roost_builder *builder, roost_position position, roost_origin origin);

/* Gives the origin of the instruction that holds `pc`, or returns false if it has none. For a
 * return address, ask for the byte before it. Signal-safe. */
bool roost_code_origin(const roost_code *code, uintptr_t pc, roost_origin *origin);

ROOST_END_DECLARATIONS

#endif
