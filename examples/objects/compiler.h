/* What the files of the compiler share. */
#ifndef OBJECTS_COMPILER_H
#define OBJECTS_COMPILER_H

#include "objects.h"

#define WORD sizeof(union word)
#define MAX_INLINE_DEPTH 3
#define MAX_INLINED 32 /* copies in one unit */

/* A method that is being compiled, by itself or into another. */
struct source_frame {
    const struct method *method;
    const struct source_frame *outer; /* what it is inlined into, or NULL */
    size_t inline_depth;
    size_t base; /* where its words start among those of the machine's frame */
    struct scope scope;
    uint32_t position; /* its latest safepoint; they count alike however it is compiled */
    roost_origin origin;
    unsigned loop_depth;
    unsigned closure_count;
};

/* Where a frame is to go on: after the call at a safepoint, which returned or threw. */
struct resumption {
    uint32_t position;
    bool threw;
    size_t replaced; /* how many of the invalid frame's source frames are finished, with this one */
};

/* compiler.c */
void compile_block(const struct node *first);

/* frame.c */
extern struct source_frame current;
roost_place word_place(size_t index);
size_t word_offset(size_t index);
size_t push(uint16_t reg, const char *name);
void pop_arguments(size_t base);
void declare_safepoint(void);
void call_primitive(primitive_function *function, size_t base, size_t depth);
void set_line(uint32_t line);
void emit_ancestor(uint16_t reg, uint16_t object, const struct definition *class);
bool inline_call(const struct selector *selector);
roost_handle compile_continuation(const struct method *method, struct resumption *resumption);

/* inlining.c */
const struct method *only_implementation(const struct selector *selector);
roost_assumption *assumption_of(const struct selector *selector);
roost_inlining declare_inlined(const struct method *method, roost_origin call);
void declare_snapshot(const struct source_frame *innermost);

#endif
