/* The signal context of x86-64. */
#include "arch/context.h"

#include "base/numbers.h"

#include <assert.h>

static_assert(sizeof(machine_state) == 152 && sizeof(captured_frame) == 400, "see capture.S");

uint64_t *arch_context_register(ucontext_t *context, unsigned slot)
{
    static const uint8_t places[] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                                     REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                     REG_R12, REG_R13, REG_R14, REG_R15};
    return slot < COUNT_OF(places) ? (uint64_t *)&context->uc_mcontext.gregs[places[slot]] : NULL;
}

uint64_t *arch_context_pc(ucontext_t *context)
{
    return (uint64_t *)&context->uc_mcontext.gregs[REG_RIP];
}

uintptr_t arch_shadow_pointer(void)
{
    uintptr_t pointer = 0;
    __asm__ volatile("rdsspq %0" : "+r"(pointer)); /* a no-op without a shadow stack */
    return pointer;
}

bool arch_is_signal_return(uintptr_t pc)
{
    (void)pc;
    return false; /* here libc has that code, and its .eh_frame says so */
}

bool arch_is_in_linkage_table(uintptr_t pc)
{
    (void)pc;
    return false; /* here linkers describe it */
}

uint64_t arch_sign_like(uint64_t old, uintptr_t address, uintptr_t cfa)
{
    (void)old;
    (void)cfa;
    return address;
}
