/* Instructions on named registers for AArch64. x11 holds addresses. */
#include "support/registers.h"

#include "support/arm64/encoders.h"

#include <ucontext.h>

#define ADDRESS 11
#define FIRST_VECTOR 64

const calling_convention convention = {
    .arguments = {0, 1, 2, 3, 4, 5},
    .results = {0, 1},
    .scratch = {9, 10},
    .preserved = {19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 72, 73, 74, 75, 76, 77, 78, 79},
    .preserved_count = 18,
    .general_preserved_count = 10};

void emit_set(roost_builder *builder, uint16_t to, uint64_t value)
{
    put(builder, move_zeroing(to, (uint16_t)value, 0));
    for (uint32_t part = 1; part < 4 && value >> 16 * part != 0; part++) {
        put(builder, move_keeping(to, (uint16_t)(value >> 16 * part), part));
    }
}

void emit_sum(roost_builder *builder, uint16_t to, uint16_t base, int32_t offset)
{
    put(builder, offset < 0 ? subtract_immediate(to, base, (uint32_t)-offset)
                            : add_immediate(to, base, (uint32_t)offset));
}

void emit_round_down_to_64(roost_builder *builder, uint16_t to, uint16_t from)
{
    put(builder, round_down_to_64(to, from));
}

static uint32_t emit_address(roost_builder *builder, uint16_t base, int32_t offset)
{
    if (offset == 0) {
        return base;
    }
    emit_sum(builder, ADDRESS, base, offset);
    return ADDRESS;
}

void emit_load(roost_builder *builder, uint16_t to, uint16_t base, int32_t offset)
{
    const uint32_t address = emit_address(builder, base, offset);
    put(builder,
        to >= FIRST_VECTOR ? load_double(to - FIRST_VECTOR, address) : load(to, address, 3));
}

void emit_store(roost_builder *builder, uint16_t from, uint16_t base, int32_t offset)
{
    const uint32_t address = emit_address(builder, base, offset);
    put(builder,
        from >= FIRST_VECTOR ? store_double(from - FIRST_VECTOR, address) : store(from, address));
}

void emit_plain_call(roost_builder *builder, roost_target target)
{
    put_relocated(builder, branch_and_link(), ROOST_FIELD_ARM64_BRANCH26, target);
}

void emit_illegal(roost_builder *builder)
{
    put(builder, undefined());
}

void emit_breakpoint(roost_builder *builder)
{
    put(builder, breakpoint());
}

bool emit_sign_return_address(roost_builder *builder)
{
    put(builder, sign_link_register());
    return true;
}

bool emit_authenticate_return_address(roost_builder *builder)
{
    put(builder, authenticate_link_register());
    return true;
}

uintptr_t context_pc(const void *context)
{
    return ((const ucontext_t *)context)->uc_mcontext.pc;
}

uintptr_t context_sp(const void *context)
{
    return ((const ucontext_t *)context)->uc_mcontext.sp;
}
