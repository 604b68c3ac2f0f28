/* machine.h for x86-64. Every displacement takes 32 bits. */
#include "machine.h"

enum encoding {
    REX_W = 0x48,
    MODE_MEMORY = 0x80,
    MODE_REGISTER = 0xc0,
    SIB_BASE_ONLY = 0x24,
    ESCAPE = 0x0f,

    CMP = 0x39,
    PUSH_RBP = 0x55,
    SUB_IMMEDIATE = 0x81,
    JE = 0x84, /* these two follow ESCAPE */
    JA = 0x87,
    TEST = 0x85,
    MOV_STORE = 0x89,
    MOV_LOAD = 0x8b,
    LEA = 0x8d,
    MOV_IMMEDIATE = 0xb8,
    RET = 0xc3,
    LEAVE = 0xc9,
    JMP = 0xe9,
    CALL_INDIRECT = 0xff,

    /* These stand in place of a register. */
    EXTENSION_CALL = 2,
    EXTENSION_SUB = 5
};

static unsigned encode(uint16_t reg)
{
    static const uint8_t from_dwarf[] = {0, 2, 1, 3, 6, 7, 5, 4};
    return reg < 8 ? from_dwarf[reg] : reg;
}

static void put(uint64_t value, size_t size)
{
    roost_builder_append(builder, &value, size);
}

static void operate(enum encoding opcode, enum encoding mode, unsigned reg, unsigned operand)
{
    put(REX_W | reg / 8 << 2 | operand / 8, 1);
    put(opcode, 1);
    put(mode | reg % 8 << 3 | operand % 8, 1);
}

static void operate_on_memory(enum encoding opcode, unsigned reg, uint16_t base, size_t offset)
{
    operate(opcode, MODE_MEMORY, reg, encode(base));
    if (encode(base) % 8 == encode(STACK_POINTER)) {
        put(SIB_BASE_ONLY, 1);
    }
    put(offset, 4);
}

static void branch(enum encoding opcode, roost_target target)
{
    put(opcode, 1);
    put(0, 4);
    roost_builder_relocate_last(builder, ROOST_FIELD_X64_BRANCH32, target);
}

roost_position emit_prologue(void)
{
    roost_position start = roost_builder_here(builder);
    put(PUSH_RBP, 1);
    operate(MOV_STORE, MODE_REGISTER, encode(STACK_POINTER), encode(ROOST_FRAME_POINTER));
    roost_builder_frame_preset(builder, start, ROOST_PRESET_PROLOGUE);
    operate(SUB_IMMEDIATE, MODE_REGISTER, EXTENSION_SUB, encode(STACK_POINTER));
    roost_position size = roost_builder_here(builder);
    put(0, 4);
    return size;
}

void emit_epilogue(roost_position prologue, uint32_t frame_size)
{
    roost_builder_overwrite(builder, prologue, &frame_size, sizeof(frame_size));
    put(LEAVE, 1);
    roost_builder_frame_preset(builder, roost_builder_here(builder), ROOST_PRESET_OUTSIDE);
    put(RET, 1);
}

void emit_constant(uint16_t reg, uint64_t value)
{
    put(REX_W | encode(reg) / 8, 1);
    put(MOV_IMMEDIATE | encode(reg) % 8, 1);
    put(value, 8);
}

void emit_address(uint16_t reg, uint16_t base, size_t offset)
{
    operate_on_memory(LEA, encode(reg), base, offset);
}

void emit_load(uint16_t reg, uint16_t base, size_t offset)
{
    operate_on_memory(MOV_LOAD, encode(reg), base, offset);
}

void emit_store(uint16_t reg, uint16_t base, size_t offset)
{
    operate_on_memory(MOV_STORE, encode(reg), base, offset);
}

void emit_call_through(uint16_t base, size_t offset)
{
    operate_on_memory(CALL_INDIRECT, EXTENSION_CALL, base, offset);
}

void emit_jump(roost_label label)
{
    branch(JMP, roost_to_label(label));
}

void emit_jump_if_null(uint16_t reg, roost_label label)
{
    operate(TEST, MODE_REGISTER, encode(reg), encode(reg));
    put(ESCAPE, 1);
    branch(JE, roost_to_label(label));
}

void emit_jump_if(uint16_t left, enum relation relation, uint16_t right, roost_label label)
{
    operate(CMP, MODE_REGISTER, encode(right), encode(left));
    put(ESCAPE, 1);
    branch(relation == EQUAL ? JE : JA, roost_to_label(label));
}
