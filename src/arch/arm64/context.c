/* The signal context of AArch64. */
#include "arch/context.h"

#include "base/numbers.h"
#include "os/address_space.h"

#include <assert.h>
#include <signal.h>
#include <string.h>

static_assert(sizeof(machine_state) == 336 && sizeof(captured_frame) == 768, "see capture.S");

#define MOVE_SIGRETURN_TO_X8 UINT32_C(0xd2801168)
#define SUPERVISOR_CALL UINT32_C(0xd4000001)
#define BTI_C UINT32_C(0xd503245f)
#define AUTHENTICATE_X17 UINT32_C(0xd503219f)
#define BRANCH_TO_X17 UINT32_C(0xd61f0220)
#define PUSH_X16_AND_X30 UINT32_C(0xa9bf7bf0)

uint64_t *arch_context_register(ucontext_t *context, unsigned slot)
{
    mcontext_t *machine = &context->uc_mcontext;
    if (slot < ARCH_GENERAL_COUNT) {
        return (uint64_t *)(slot == ARCH_STACK_POINTER ? &machine->sp : &machine->regs[slot]);
    }
    /* The kernel puts this record first. */
    struct fpsimd_context *vectors = (struct fpsimd_context *)(void *)machine->__reserved;
    return (uint64_t *)&vectors->vregs[slot - ARCH_GENERAL_COUNT + 8];
}

uint64_t *arch_context_pc(ucontext_t *context)
{
    return (uint64_t *)&context->uc_mcontext.pc;
}

uintptr_t arch_shadow_pointer(void)
{
    return 0; /* Roost's property note keeps the guarded control stack off */
}

bool arch_is_signal_return(uintptr_t pc)
{
    static const uint32_t code[] = {MOVE_SIGRETURN_TO_X8, SUPERVISOR_CALL};
    return address_is_readable(pc, sizeof code) && memcmp((const void *)pc, code, sizeof code) == 0;
}

/* An entry is these, then `autia1716` or not, then `br x17`; and `bti c` may come first. */
static bool starts_linkage_entry(uintptr_t address, size_t *size)
{
    static const struct {
        uint32_t mask;
        uint32_t bits;
    } shape[] = {{0x9f00001f, 0x90000010},  /* adrp x16, page */
                 {0xffc003ff, 0xf9400211},  /* ldr x17, [x16, offset] */
                 {0xffc003ff, 0x91000210}}; /* add x16, x16, offset */
    uint32_t code[COUNT_OF(shape) + 2];
    if (!address_is_readable(address, sizeof code)) {
        return false;
    }
    memcpy(code, (const void *)address, sizeof code);
    for (size_t i = 0; i < COUNT_OF(shape); i++) {
        if ((code[i] & shape[i].mask) != shape[i].bits) {
            return false;
        }
    }
    const size_t last = COUNT_OF(shape) + (code[COUNT_OF(shape)] == AUTHENTICATE_X17);
    *size = (last + 1) * sizeof *code;
    return code[last] == BRANCH_TO_X17;
}

static bool holds_instruction(uintptr_t address, uint32_t instruction)
{
    return address_is_readable(address, sizeof(uint64_t)) &&
           memcmp((const void *)address, &instruction, sizeof instruction) == 0;
}

bool arch_is_in_linkage_table(uintptr_t pc)
{
    pc += holds_instruction(pc, BTI_C) ? ARCH_INSTRUCTION_UNIT : 0;
    for (size_t back = 0, size; back <= 4 * ARCH_INSTRUCTION_UNIT; back += ARCH_INSTRUCTION_UNIT) {
        /* The table's first entry has the same shape, but has pushed two registers. */
        if (starts_linkage_entry(pc - back, &size) && back < size) {
            return !holds_instruction(pc - back - ARCH_INSTRUCTION_UNIT, PUSH_X16_AND_X30);
        }
    }
    return false;
}

/* Both instructions are no-ops without pointer authentication. */
static uint64_t sign(uintptr_t address, uintptr_t cfa, bool with_first_key)
{
    register uint64_t signed_address __asm__("x17") = address;
    register uint64_t modifier __asm__("x16") = cfa;
    if (with_first_key) {
        __asm__("hint 8" : "+r"(signed_address) : "r"(modifier)); /* pacia1716 */
    } else {
        __asm__("hint 10" : "+r"(signed_address) : "r"(modifier)); /* pacib1716 */
    }
    return signed_address;
}

uint64_t arch_sign_like(uint64_t old, uintptr_t address, uintptr_t cfa)
{
    return sign(address, cfa, sign(arch_strip_signature(old), cfa, true) == old);
}
