/* The instructions that the compiler needs. x64.c and arm64.c each append them to `builder`. */
#ifndef OBJECTS_MACHINE_H
#define OBJECTS_MACHINE_H

#include <roost/roost.h>

extern roost_builder *builder;

/* Registers have their DWARF numbers, as in Roost. RESULT may also be ARGUMENT(0). */
#define RESULT ROOST_RESULT
#define SCRATCH ROOST_SCRATCH
#define STACK_POINTER ROOST_STACK_POINTER
#define KEY ROOST_STATIC_CHAIN
#define ARGUMENT(index) (roost_argument_place((uint32_t)(index)).reg)

enum relation {
    EQUAL,
    ABOVE
};

/* The size of a frame is known last, so the epilogue writes it where the prologue said. */
roost_position emit_prologue(void);
void emit_epilogue(roost_position prologue, uint32_t frame_size);

void emit_constant(uint16_t reg, uint64_t value);
void emit_address(uint16_t reg, uint16_t base, size_t offset);
void emit_load(uint16_t reg, uint16_t base, size_t offset);
void emit_store(uint16_t reg, uint16_t base, size_t offset);

void emit_call_through(uint16_t base, size_t offset);
void emit_jump(roost_label label);
void emit_jump_if_null(uint16_t reg, roost_label label);
void emit_jump_if(uint16_t left, enum relation relation, uint16_t right, roost_label label);

#endif
