/* The AArch64 code that Roost itself emits: padding, veneers and entries. It changes only x16 and
 * x17, and branches through them, which a `bti c` accepts as it does a call. */
#include "arch/arch.h"
#include "arch/field.h"

#include <string.h>

enum {
    X16 = 16,
    X17 = 17
};

#define NOP UINT32_C(0xd503201f)
#define BTI_C UINT32_C(0xd503245f)

static uint32_t adrp(uint32_t to)
{
    return UINT32_C(0x90000000) | to;
}

static uint32_t add_immediate(uint32_t to, uint32_t from)
{
    return UINT32_C(0x91000000) | from << 5 | to;
}

static uint32_t load(uint32_t to, uint32_t base)
{
    return UINT32_C(0xf9400000) | base << 5 | to;
}

static uint32_t load_literal(uint32_t to, uint32_t distance)
{
    return UINT32_C(0x58000000) | (distance / 4) << 5 | to;
}

static uint32_t branch_to(uint32_t target)
{
    return UINT32_C(0xd61f0000) | target << 5;
}

void arch_write_nops(uint8_t *out, size_t size)
{
    /* Any odd bytes follow data, so nothing runs into them. */
    memset(out, ARCH_TRAP_BYTE, size % 4);
    for (size_t at = size % 4; at < size; at += 4) {
        memcpy(out + at, &(const uint32_t){NOP}, 4);
    }
}

void arch_write_veneer(uint8_t *out, uintptr_t target)
{
    const uint32_t code[] = {load_literal(X16, 8), branch_to(X16)};
    memcpy(out, code, sizeof code);
    memcpy(out + sizeof code, &target, sizeof target);
}

void arch_write_entry(uint8_t *out, uintptr_t address, const lazy_cell *cell)
{
    const uint32_t code[ARCH_ENTRY_SIZE / 4] = {BTI_C, adrp(X16), add_immediate(X16, X16),
                                                load(X17, X16), branch_to(X17)};
    memcpy(out, code, sizeof code);
    field_encode(&arch_fields[ROOST_FIELD_ARM64_PAGE21], out + 4, address + 4, (uintptr_t)cell);
    field_encode(&arch_fields[ROOST_FIELD_ARM64_LOW12], out + 8, address + 8, (uintptr_t)cell);
}

uintptr_t arch_entry_unbound(uintptr_t address, const lazy_cell *cell)
{
    (void)address;
    return (uintptr_t)cell->trampoline; /* x16 already says which entry it is */
}
