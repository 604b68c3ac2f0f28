/* The pieces of x86-64 instructions, for the first eight registers. */
#ifndef ROOST_TESTS_SUPPORT_X64_ENCODERS_H
#define ROOST_TESTS_SUPPORT_X64_ENCODERS_H

#include <roost/builder.h>

enum {
    RAX = 0,
    RCX = 1,
    RDX = 2,
    RBX = 3,
    RSP = 4,
    RBP = 5,
    RSI = 6,
    RDI = 7
};

enum {
    OPCODE_ADD = 0x01,
    PREFIX_WIDE = 0x48,
    OPCODE_PUSH = 0x50,
    OPCODE_POP = 0x58,
    OPCODE_LOAD_SIGNED32 = 0x63,
    OPCODE_JUMP_IF_ZERO8 = 0x74,
    OPCODE_ARITHMETIC_IMMEDIATE = 0x81,
    OPCODE_TEST = 0x85,
    OPCODE_STORE = 0x89,
    OPCODE_LOAD = 0x8b,
    OPCODE_LOAD_ADDRESS = 0x8d,
    OPCODE_TEST_AL = 0xa8,
    OPCODE_LOAD_IMMEDIATE = 0xb8,
    OPCODE_RETURN = 0xc3,
    OPCODE_STORE_IMMEDIATE = 0xc7,
    OPCODE_TRAP = 0xcc,
    OPCODE_CALL = 0xe8,
    OPCODE_JUMP = 0xe9,
    OPCODE_INDIRECT = 0xff,

    PREFIX_ESCAPE = 0x0f,
    ESCAPED_UNDEFINED = 0x0b,
    ESCAPED_JUMP_IF_ZERO32 = 0x84,

    /* In place of a register, these complete an opcode. */
    EXTENSION_ADD = 0,
    EXTENSION_STORE = 0,
    EXTENSION_AND = 4,
    EXTENSION_JUMP = 4
};

static inline void put_byte(roost_builder *builder, unsigned byte)
{
    roost_builder_append(builder, &(const uint8_t){(uint8_t)byte}, 1);
}

static inline void put_immediate(roost_builder *builder, int32_t value)
{
    roost_builder_append(builder, &value, sizeof value);
}

static inline void put_field(roost_builder *builder, roost_field field, roost_target target)
{
    roost_builder_append(builder, NULL, roost_field_size(field));
    roost_builder_relocate_last(builder, field, target);
}

static inline void put_wide(roost_builder *builder, unsigned opcode)
{
    put_byte(builder, PREFIX_WIDE);
    put_byte(builder, opcode);
}

/* ModRM and SIB bytes are both made of two bits, three bits and three bits. */
static inline void put_triple(roost_builder *builder, unsigned high, unsigned middle, unsigned low)
{
    put_byte(builder, high << 6 | middle << 3 | low);
}

static inline void put_register_operand(roost_builder *builder, unsigned reg, unsigned operand)
{
    put_triple(builder, 3, reg, operand);
}

static inline void put_rip_operand(roost_builder *builder, unsigned reg, roost_target target)
{
    put_triple(builder, 0, reg, RBP);
    put_field(builder, ROOST_FIELD_X64_RIP32, target);
}

static inline void put_indexed_operand(roost_builder *builder, unsigned reg, unsigned base,
                                       unsigned index, unsigned shift)
{
    put_triple(builder, 0, reg, RSP);
    put_triple(builder, shift, index, base);
}

#endif
