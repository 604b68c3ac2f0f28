/* What each instruction was compiled from: a position, within a chain of inlined methods. */
#ifndef ROOST_ORIGIN_H
#define ROOST_ORIGIN_H

#include <roost/builder.h>

ROOST_BEGIN_DECLARATIONS

/* One inlined copy of a method, by its number in the unit. They count from one, and zero stands for
 * the function itself. */
typedef uint32_t roost_inlining;

#define ROOST_MAX_INLINE_DEPTH 1024

/* A source line, or a bytecode offset if there is no file. Fields that stay zero cost no space. */
typedef struct roost_origin {
    const char *file; /* may be NULL */
    uint32_t line;    /* or the bytecode offset */
    uint32_t column;
    roost_inlining inlining; /* whose source that is */
} roost_origin;

/* Gives the origin of the instructions from `position` to the end of the function or cold part
 * around it, until another overrides it. Within a section, origins come in order of position, and
 * the last at one position counts. The file's name is copied. Errors are the builder's. One thread.
 */
void roost_builder_origin(roost_builder *builder, roost_position position, roost_origin origin);

typedef struct roost_inline_info {
    size_t struct_size;
    roost_method method; /* without one, the copy shows in chains but is not tracked */
    uint64_t version;    /* what roost_method_version gave before the body was read */
    const char *name;    /* may be NULL; it is copied */
    roost_origin call;   /* the call that it replaces; its `inlining` may be one yet to be added */
} roost_inline_info;

/* Declares an inlined copy within the function of this number, even if none of its instructions is
 * left. The unit then assumes that version of the method, and its commit records the function's
 * method as an inliner. A commit refuses a chain that is cyclic, too deep or leaves its function.
 * Errors are the builder's. One thread. */
roost_inlining roost_builder_inline(roost_builder *builder, uint32_t function,
                                    const roost_inline_info *info);

/* Gives the origin of the instruction that holds `pc`, or returns false if it has none. For a
 * return address, ask for the byte before it. Signal-safe. */
bool roost_code_origin(const roost_code *code, uintptr_t pc, roost_origin *origin);

/* A frame as the source has it. It is valid for as long as the record is. */
typedef struct roost_source_frame {
    const roost_code *code;
    roost_method method;
    const char *name;    /* "" if there is none */
    roost_origin origin; /* all zeros if there is none; it is inlined if `inlining` is not zero */
} roost_source_frame;

/* Gives the innermost source frame of the instruction that holds `pc`. Signal-safe. */
void roost_code_source_frame(const roost_code *code, uintptr_t pc, roost_source_frame *frame);

/* Moves to the source frame that this one was inlined into. Returns false, and leaves it alone, at
 * the function itself. Signal-safe. */
bool roost_source_frame_outer(roost_source_frame *frame);

ROOST_END_DECLARATIONS

#endif
