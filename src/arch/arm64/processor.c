/* How this processor saves its vector registers, and the C side of trampoline.S. */
#include "arch/trampoline.h"

#include <assert.h>
#include <pthread.h>
#include <sys/auxv.h>

static_assert(sizeof(pending_call) == 336 && sizeof(forwarded_call) == 312, "as in trampoline.S");

#define VECTOR_COUNT 32
#define PREDICATE_ROOM 3 /* in vector lengths */

void trampoline(void);
void return_popping(void);
void leap(void);
size_t vector_length(void);

/* Read by trampoline.S. */
__attribute__((visibility("hidden"))) bool has_sve;

static void choose(void)
{
    has_sve = getauxval(AT_HWCAP) & HWCAP_SVE;
}

void (*arch_trampoline(void))(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose);
    return trampoline;
}

size_t arch_vector_state_size(void)
{
    return (VECTOR_COUNT + PREDICATE_ROOM) * vector_length();
}

uint8_t *arch_vector_register(uint8_t *vectors, uint32_t index)
{
    return index < VECTOR_COUNT ? vectors + index * vector_length() : NULL;
}

uintptr_t arch_prepare_return(pending_call *pending, size_t popped)
{
    pending->registers[ARCH_SCRATCH] = popped;
    return (uintptr_t)(popped != 0 ? return_popping : arch_return);
}

uintptr_t arch_prepare_leap(pending_call *pending, uintptr_t pc, uintptr_t sp)
{
    pending->registers[ARCH_SCRATCH] = sp - 2 * sizeof pc;
    *(uintptr_t *)(sp - 2 * sizeof pc) = pc;
    return (uintptr_t)leap;
}
