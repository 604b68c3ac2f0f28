/* Emitting functions with frames of several shapes, and rules that hold at every instruction.
 *
 * From the CFA down, a frame holds the return address, the frame pointer, the preserved registers,
 * a copy of the CFA, and the slots. */
#ifndef ROOST_TESTS_STACK_PROCEDURE_H
#define ROOST_TESTS_STACK_PROCEDURE_H

#include "support/registers.h"
#include "support/test.h"

#define SLOT_COUNT 12
#define FRAME_SIZE 272
#define ALL_PRESERVED UINT32_MAX

typedef enum frame_shape {
    SHAPE_STANDARD,
    SHAPE_ALLOCA,      /* the stack pointer drops, and no rule says so */
    SHAPE_REALIGNED,   /* the CFA is read from the frame, and saves are by the frame pointer */
    SHAPE_PUSHING,     /* arguments are pushed for each call */
    SHAPE_SIGNED,      /* pac-ret, where there is such a thing */
    SHAPE_POINTERLESS, /* the frame pointer holds junk */
    SHAPE_POINTERLESS_PUSHING,
    SHAPE_COUNT
} frame_shape;

typedef struct procedure {
    roost_builder *builder;
    frame_shape shape;
    uint32_t saves; /* a bit for each of the convention's preserved registers */
    bool is_signed;
} procedure;

procedure begin_procedure(roost_builder *builder, const char *name, frame_shape shape,
                          uint32_t saves);

/* Returns. Code that follows is in the frame again. */
void emit_epilogue(const procedure *self);

/* Selects the cold section, and gives it the rules of the body. */
void begin_cold_part(const procedure *self);

/* The bytes that a shape pushes for a call. */
int32_t pushed_bytes(frame_shape shape);

/* These go around each call. */
void emit_push_arguments(const procedure *self);
void emit_pop_arguments(const procedure *self);

/* All three steps, with a safepoint. */
void emit_safe_call(const procedure *self, uintptr_t function, const roost_root *roots,
                    size_t count);

/* Where a slot is during a call: by the CFA or by a register. */
int32_t slot_offset(size_t slot);
roost_place slot_place(frame_shape shape, size_t slot, bool by_cfa);

void emit_load_slot(const procedure *self, uint16_t to, size_t slot);
void emit_store_slot(const procedure *self, uint16_t from, size_t slot);

/* Between a register and the test's own memory. These use the first scratch register. */
void emit_read(roost_builder *builder, uint16_t to, const void *address);
void emit_write(roost_builder *builder, uint16_t from, void *address);

void add_rule(roost_builder *builder, roost_frame_operation operation, uint16_t reg, uint16_t base,
              int32_t offset);

#endif
