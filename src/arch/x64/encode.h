/* The x86-64 instruction formats that Roost's own code needs. Registers have their DWARF numbers.
 */
#ifndef ROOST_ARCH_X64_ENCODE_H
#define ROOST_ARCH_X64_ENCODE_H

#include "arch/emitter.h"

#include <string.h>

enum {
    RAX = 0,
    RDX = 1,
    RCX = 2,
    R11 = 11
};

/* Opcodes. The last three are groups, in which an extension stands for one register. */
enum {
    OP_ADD = 0x03,
    OP_AND = 0x23,
    OP_COMPARE = 0x3b,
    OP_MULTIPLY_IMMEDIATE = 0x69,
    OP_TEST = 0x85,
    OP_STORE = 0x89,
    OP_LOAD = 0x8b,
    OP_ADDRESS = 0x8d,
    OP_CONSTANT = 0xb8,
    OP_RETURN = 0xc3,
    OP_CALL = 0xe8,
    OP_JUMP = 0xe9,
    OP_IF_ZERO = 0x0f84,
    OP_UNLESS_ZERO = 0x0f85,
    OP_MULTIPLY = 0x0faf,
    OP_ARITHMETIC = 0x81,
    OP_SHIFT = 0xc1,
    OP_INDIRECT = 0xff
};

enum {
    EXTENSION_ADD = 0,
    EXTENSION_CALL = 2,
    EXTENSION_JUMP = 4,
    EXTENSION_LEFT = 4,
    EXTENSION_RIGHT = 5
};

typedef enum operand_mode {
    MODE_MEMORY = 0x00,
    MODE_OFFSET8 = 0x40,
    MODE_OFFSET32 = 0x80,
    MODE_REGISTER = 0xc0
} operand_mode;

#define REX 0x40U
#define REX_WIDE 8U
#define BASE_NEEDS_INDEX 4U
#define BASE_IS_RIP 5U
#define NO_INDEX 0x24

/* A register's number in instructions. */
static inline unsigned coded(unsigned reg)
{
    static const uint8_t low[] = {0, 2, 1, 3, 6, 7, 5, 4};
    return reg < sizeof low ? low[reg] : reg;
}

static inline void put(emitter *out, uint64_t value, size_t size)
{
    memcpy(out->bytes + out->size, &value, size);
    out->size += size;
}

static inline void put_opcode(emitter *out, unsigned opcode)
{
    put(out, opcode >> 8, opcode > UINT8_MAX);
    put(out, opcode, 1);
}

/* In these, `first` is a coded register or an extension. */

static inline void put_operation(emitter *out, bool wide, unsigned opcode, unsigned first,
                                 operand_mode mode, unsigned second)
{
    const unsigned prefix = (wide ? REX_WIDE : 0) | (first >> 3) << 2 | second >> 3;
    put(out, REX | prefix, prefix != 0);
    put_opcode(out, opcode);
    put(out, mode | (first & 7) << 3 | (second & 7), 1);
}

static inline void on_register(emitter *out, bool wide, unsigned opcode, unsigned first,
                               unsigned reg)
{
    put_operation(out, wide, opcode, first, MODE_REGISTER, coded(reg));
}

static inline void on_memory(emitter *out, bool wide, unsigned opcode, unsigned first,
                             unsigned base, int32_t offset)
{
    const unsigned low = coded(base) & 7;
    const size_t size = offset == 0 && low != BASE_IS_RIP ? 0 : offset == (int8_t)offset ? 1 : 4;
    put_operation(out, wide, opcode, first,
                  size == 0   ? MODE_MEMORY
                  : size == 1 ? MODE_OFFSET8
                              : MODE_OFFSET32,
                  coded(base));
    put(out, NO_INDEX, low == BASE_NEEDS_INDEX);
    put(out, (uint32_t)offset, size);
}

/* `target` counts from the start of the code. */
static inline void put_distance(emitter *out, uintptr_t target)
{
    put(out, target - (out->size + sizeof(uint32_t)), sizeof(uint32_t));
}

static inline void on_relative(emitter *out, bool wide, unsigned opcode, unsigned first,
                               uintptr_t target)
{
    put_operation(out, wide, opcode, first, MODE_MEMORY, BASE_IS_RIP);
    put_distance(out, target);
}

#endif
