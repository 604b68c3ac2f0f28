/* machine.h for AArch64. The limits in objects.h keep every offset within its field. */
#include "machine.h"

#define ADD_IMMEDIATE 0x91000000U
#define SUB_IMMEDIATE 0xd1000000U
#define CMP_EXTENDED 0xeb20601fU
#define MOVZ 0xd2800000U
#define MOVK 0xf2800000U
#define LDR 0xf9400000U
#define STR 0xf9000000U
#define PUSH_FRAME 0xa9bf7bfdU /* stp x29, x30, [sp, -16]! */
#define POP_FRAME 0xa8c17bfdU  /* ldp x29, x30, [sp], 16 */
#define B 0x14000000U
#define B_EQ 0x54000000U
#define B_HI 0x54000008U
#define CBZ 0xb4000000U
#define BLR 0xd63f0000U
#define RET 0xd65f03c0U

static void put(uint32_t instruction)
{
    roost_builder_append(builder, &instruction, sizeof(instruction));
}

static uint32_t encode(uint32_t opcode, uint32_t reg, uint32_t base, size_t immediate)
{
    return opcode | (uint32_t)immediate << 10 | base << 5 | reg;
}

static void branch(uint32_t instruction, roost_field field, roost_target target)
{
    put(instruction);
    roost_builder_relocate_last(builder, field, target);
}

roost_position emit_prologue(void)
{
    roost_position start = roost_builder_here(builder);
    put(PUSH_FRAME);
    emit_address(ROOST_FRAME_POINTER, STACK_POINTER, 0);
    roost_builder_frame_preset(builder, start, ROOST_PRESET_PROLOGUE);
    roost_position subtraction = roost_builder_here(builder);
    put(0);
    return subtraction;
}

void emit_epilogue(roost_position prologue, uint32_t frame_size)
{
    uint32_t subtraction = encode(SUB_IMMEDIATE, STACK_POINTER, STACK_POINTER, frame_size);
    roost_builder_overwrite(builder, prologue, &subtraction, sizeof(subtraction));
    emit_address(STACK_POINTER, ROOST_FRAME_POINTER, 0);
    put(POP_FRAME);
    roost_builder_frame_preset(builder, roost_builder_here(builder), ROOST_PRESET_OUTSIDE);
    put(RET);
}

void emit_constant(uint16_t reg, uint64_t value)
{
    for (uint32_t part = 0; part == 0 || value != 0; part++, value >>= 16) {
        put((part == 0 ? MOVZ : MOVK) | part << 21 | (uint32_t)(value & UINT16_MAX) << 5 | reg);
    }
}

void emit_address(uint16_t reg, uint16_t base, size_t offset)
{
    put(encode(ADD_IMMEDIATE, reg, base, offset));
}

void emit_load(uint16_t reg, uint16_t base, size_t offset)
{
    put(encode(LDR, reg, base, offset / 8));
}

void emit_store(uint16_t reg, uint16_t base, size_t offset)
{
    put(encode(STR, reg, base, offset / 8));
}

void emit_call_through(uint16_t base, size_t offset)
{
    emit_load(SCRATCH, base, offset);
    put(encode(BLR, 0, SCRATCH, 0));
}

void emit_jump(roost_label label)
{
    branch(B, ROOST_FIELD_ARM64_BRANCH26, roost_to_label(label));
}

void emit_jump_if_null(uint16_t reg, roost_label label)
{
    branch(CBZ | reg, ROOST_FIELD_ARM64_BRANCH19, roost_to_label(label));
}

void emit_jump_if(uint16_t left, enum relation relation, uint16_t right, roost_label label)
{
    put(encode(CMP_EXTENDED, 0, left, 0) | (uint32_t)right << 16);
    branch(relation == EQUAL ? B_EQ : B_HI, ROOST_FIELD_ARM64_BRANCH19, roost_to_label(label));
}
