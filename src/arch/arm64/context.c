/* The signal context of AArch64. */
#include "arch/context.h"

#include <assert.h>
#include <signal.h>
#include <string.h>

static_assert(sizeof(machine_state) == 336 && sizeof(captured_frame) == 768, "see capture.S");

#define MOVE_SIGRETURN_TO_X8 UINT32_C(0xd2801168)
#define SUPERVISOR_CALL UINT32_C(0xd4000001)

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
    return memcmp((const void *)pc, code, sizeof code) == 0;
}
