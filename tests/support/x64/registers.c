/* Instructions on named registers for x86-64. */
#include "support/registers.h"

#include "support/x64/encoders.h"

#include <ucontext.h>

const calling_convention convention = {.arguments = {5, 4, 1, 2, 8, 9},
                                       .results = {0, 1},
                                       .scratch = {10, 11},
                                       .preserved = {3, 12, 13, 14, 15},
                                       .preserved_count = 5,
                                       .general_preserved_count = 5};

static unsigned encoding_of(uint16_t reg)
{
    static const uint8_t first_eight[] = {RAX, RDX, RCX, RBX, RSI, RDI, RBP, RSP};
    return reg < sizeof first_eight ? first_eight[reg] : reg;
}

static void put_prefix(roost_builder *builder, unsigned reg, unsigned operand)
{
    put_byte(builder, PREFIX_WIDE | reg / 8 << 2 | operand / 8);
}

static void put_with_memory(roost_builder *builder, unsigned opcode, uint16_t reg, uint16_t base,
                            int32_t offset)
{
    put_prefix(builder, encoding_of(reg), encoding_of(base));
    put_byte(builder, opcode);
    put_triple(builder, 2, encoding_of(reg) % 8, RSP);
    put_triple(builder, 0, RSP, encoding_of(base) % 8);
    put_immediate(builder, offset);
}

void emit_set(roost_builder *builder, uint16_t to, uint64_t value)
{
    put_prefix(builder, 0, encoding_of(to));
    put_byte(builder, OPCODE_LOAD_IMMEDIATE + encoding_of(to) % 8);
    roost_builder_append(builder, &value, sizeof value);
}

void emit_sum(roost_builder *builder, uint16_t to, uint16_t base, int32_t offset)
{
    put_with_memory(builder, OPCODE_LOAD_ADDRESS, to, base, offset);
}

void emit_round_down_to_64(roost_builder *builder, uint16_t to, uint16_t from)
{
    emit_sum(builder, to, from, 0);
    put_prefix(builder, 0, encoding_of(to));
    put_byte(builder, OPCODE_ARITHMETIC_IMMEDIATE);
    put_register_operand(builder, EXTENSION_AND, encoding_of(to) % 8);
    put_immediate(builder, -64);
}

void emit_load(roost_builder *builder, uint16_t to, uint16_t base, int32_t offset)
{
    put_with_memory(builder, OPCODE_LOAD, to, base, offset);
}

void emit_store(roost_builder *builder, uint16_t from, uint16_t base, int32_t offset)
{
    put_with_memory(builder, OPCODE_STORE, from, base, offset);
}

void emit_plain_call(roost_builder *builder, roost_target target)
{
    put_byte(builder, OPCODE_CALL);
    put_field(builder, ROOST_FIELD_X64_BRANCH32, target);
}

void emit_illegal(roost_builder *builder)
{
    put_byte(builder, PREFIX_ESCAPE);
    put_byte(builder, ESCAPED_UNDEFINED);
}

void emit_breakpoint(roost_builder *builder)
{
    put_byte(builder, OPCODE_TRAP);
}

bool emit_sign_return_address(roost_builder *builder)
{
    (void)builder;
    return false;
}

bool emit_authenticate_return_address(roost_builder *builder)
{
    (void)builder;
    return false;
}

uintptr_t context_pc(const void *context)
{
    return (uintptr_t)((const ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
}

uintptr_t context_sp(const void *context)
{
    return (uintptr_t)((const ucontext_t *)context)->uc_mcontext.gregs[REG_RSP];
}
