/* The AArch64 instructions that Roost's own code needs. Register 31 is the stack pointer as a base,
 * and otherwise zero. */
#ifndef ROOST_ARCH_ARM64_ENCODE_H
#define ROOST_ARCH_ARM64_ENCODE_H

#include <stdbool.h>
#include <stdint.h>

enum {
    X16 = 16,
    X17 = 17,
    XZR = 31
};

#define NOP UINT32_C(0xd503201f)
#define BTI_C UINT32_C(0xd503245f)
#define RETURN UINT32_C(0xd65f03c0)
#define BRANCH UINT32_C(0x14000000)
#define CALL UINT32_C(0x94000000)
#define BRANCH_OPCODE_MASK UINT32_C(0xfc000000)
#define BRANCH_IF_DIFFERENT UINT32_C(0x54000001)
#define WIDE_ACCESS (UINT32_C(1) << 30)

static inline uint32_t adrp(uint32_t to)
{
    return UINT32_C(0x90000000) | to;
}

static inline uint32_t add_immediate(uint32_t to, uint32_t from)
{
    return UINT32_C(0x91000000) | from << 5 | to;
}

/* to = first * second + addend */
static inline uint32_t multiply_add(uint32_t to, uint32_t first, uint32_t second, uint32_t addend)
{
    return UINT32_C(0x9b000000) | second << 16 | addend << 10 | first << 5 | to;
}

typedef enum arithmetic {
    ARITHMETIC_AND = 0x8a,
    ARITHMETIC_ADD = 0x8b,
    ARITHMETIC_OR = 0xaa,
    ARITHMETIC_COMPARE = 0xeb /* subtracts, and sets the flags */
} arithmetic;

static inline uint32_t compute(arithmetic operation, uint32_t to, uint32_t first, uint32_t second)
{
    return (uint32_t)operation << 24 | second << 16 | first << 5 | to;
}

/* Sets 16 bits, and keeps or clears the rest. */
static inline uint32_t move_wide(uint32_t to, uint16_t value, uint32_t shift, bool keeps)
{
    return (keeps ? UINT32_C(0xf2800000) : UINT32_C(0xd2800000)) | shift / 16 << 21 |
           (uint32_t)value << 5 | to;
}

static inline uint32_t move_bit_field(uint32_t reg, uint32_t rotation, uint32_t top_bit)
{
    return UINT32_C(0xd3400000) | rotation << 16 | top_bit << 10 | reg << 5 | reg;
}

/* Accesses of 4 bytes, unless WIDE_ACCESS is added. */
typedef enum access_kind {
    ACCESS_STORE = 0,
    ACCESS_LOAD = 1 << 22
} access_kind;

/* The index counts in the access's size, up to 4,095. */
static inline uint32_t access_scaled(access_kind kind, uint32_t reg, uint32_t base, uint32_t index)
{
    return UINT32_C(0xb9000000) | kind | index << 10 | base << 5 | reg;
}

/* The offset is from -256 to 255. */
static inline uint32_t access_unscaled(access_kind kind, uint32_t reg, uint32_t base,
                                       int32_t offset)
{
    return UINT32_C(0xb8000000) | kind | ((uint32_t)offset & 0x1ff) << 12 | base << 5 | reg;
}

/* The offset is the low half of a register, with its sign. */
static inline uint32_t access_indexed(access_kind kind, uint32_t reg, uint32_t base,
                                      uint32_t offset)
{
    return UINT32_C(0xb820c800) | kind | offset << 16 | base << 5 | reg;
}

static inline uint32_t load(uint32_t to, uint32_t base)
{
    return access_scaled(ACCESS_LOAD, to, base, 0) | WIDE_ACCESS;
}

static inline uint32_t load_acquire(uint32_t to, uint32_t base)
{
    return UINT32_C(0xc8dffc00) | base << 5 | to;
}

static inline uint32_t load_literal(uint32_t to, uint32_t distance)
{
    return UINT32_C(0x58000000) | (distance / 4) << 5 | to;
}

static inline uint32_t branch_on_zero(uint32_t reg, bool is_zero)
{
    return (is_zero ? UINT32_C(0xb4000000) : UINT32_C(0xb5000000)) | reg;
}

static inline uint32_t branch_to(uint32_t target)
{
    return UINT32_C(0xd61f0000) | target << 5;
}

static inline uint32_t call_to(uint32_t target)
{
    return UINT32_C(0xd63f0000) | target << 5;
}

#endif
