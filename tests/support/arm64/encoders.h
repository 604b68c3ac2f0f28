/* AArch64 instructions. Where an encoder takes no address or offset, a relocation supplies it. */
#ifndef ROOST_TESTS_SUPPORT_ARM64_ENCODERS_H
#define ROOST_TESTS_SUPPORT_ARM64_ENCODERS_H

#include <roost/builder.h>

enum {
    X0 = 0,
    X9 = 9,
    FRAME_POINTER = 29,
    LINK_REGISTER = 30,
    STACK_POINTER = 31
};

static inline void put(roost_builder *builder, uint32_t instruction)
{
    roost_builder_append(builder, &instruction, sizeof instruction);
}

static inline void put_relocated(roost_builder *builder, uint32_t instruction, roost_field field,
                                 roost_target target)
{
    put(builder, instruction);
    roost_builder_relocate_last(builder, field, target);
}

/* `part` counts 16-bit quarters of the register from the lowest. */
static inline uint32_t move_zeroing(uint32_t to, uint16_t value, uint32_t part)
{
    return UINT32_C(0xd2800000) | part << 21 | (uint32_t)value << 5 | to;
}

static inline uint32_t move_keeping(uint32_t to, uint16_t value, uint32_t part)
{
    return move_zeroing(to, value, part) | UINT32_C(1) << 29;
}

static inline uint32_t add_immediate(uint32_t to, uint32_t from, uint32_t amount)
{
    return UINT32_C(0x91000000) | amount << 10 | from << 5 | to;
}

static inline uint32_t subtract_immediate(uint32_t to, uint32_t from, uint32_t amount)
{
    return add_immediate(to, from, amount) | UINT32_C(1) << 30;
}

static inline uint32_t add_shifted(uint32_t to, uint32_t from, uint32_t index, uint32_t shift)
{
    return UINT32_C(0x8b000000) | index << 16 | shift << 10 | from << 5 | to;
}

static inline uint32_t address_of(uint32_t to)
{
    return UINT32_C(0x10000000) | to;
}

static inline uint32_t page_of(uint32_t to)
{
    return UINT32_C(0x90000000) | to;
}

/* Loads 2^`scale` bytes, from 1 to 8, and zero-extends them. */
static inline uint32_t load(uint32_t to, uint32_t base, uint32_t scale)
{
    return UINT32_C(0x39400000) | scale << 30 | base << 5 | to;
}

static inline uint32_t load_signed32(uint32_t to, uint32_t base)
{
    return UINT32_C(0xb9800000) | base << 5 | to;
}

static inline uint32_t load_vector(uint32_t to, uint32_t base)
{
    return UINT32_C(0x3dc00000) | base << 5 | to;
}

static inline uint32_t load_literal(uint32_t to)
{
    return UINT32_C(0x58000000) | to;
}

static inline uint32_t move_from_vector(uint32_t to, uint32_t from)
{
    return UINT32_C(0x9e660000) | from << 5 | to;
}

static inline uint32_t store(uint32_t from, uint32_t base)
{
    return UINT32_C(0xf9000000) | base << 5 | from;
}

static inline uint32_t push_pair(uint32_t first, uint32_t second)
{
    return UINT32_C(0xa9bf0000) | second << 10 | STACK_POINTER << 5 | first;
}

static inline uint32_t pop_pair(uint32_t first, uint32_t second)
{
    return UINT32_C(0xa8c10000) | second << 10 | STACK_POINTER << 5 | first;
}

static inline uint32_t branch(void)
{
    return UINT32_C(0x14000000);
}

static inline uint32_t branch_and_link(void)
{
    return UINT32_C(0x94000000);
}

static inline uint32_t branch_if_zero(uint32_t tested)
{
    return UINT32_C(0xb4000000) | tested;
}

static inline uint32_t branch_if_even(uint32_t tested)
{
    return UINT32_C(0x36000000) | tested;
}

static inline uint32_t branch_to(uint32_t target)
{
    return UINT32_C(0xd61f0000) | target << 5;
}

static inline uint32_t return_to(uint32_t target)
{
    return UINT32_C(0xd65f0000) | target << 5;
}

static inline uint32_t load_double(uint32_t to, uint32_t base)
{
    return UINT32_C(0xfd400000) | base << 5 | to;
}

static inline uint32_t store_double(uint32_t from, uint32_t base)
{
    return UINT32_C(0xfd000000) | base << 5 | from;
}

static inline uint32_t round_down_to_64(uint32_t to, uint32_t from)
{
    return UINT32_C(0x927ae400) | from << 5 | to;
}

static inline uint32_t sign_link_register(void)
{
    return UINT32_C(0xd503233f);
}

static inline uint32_t authenticate_link_register(void)
{
    return UINT32_C(0xd50323bf);
}

static inline uint32_t breakpoint(void)
{
    return UINT32_C(0xd4200000);
}

static inline uint32_t undefined(void)
{
    return 0;
}

#endif
