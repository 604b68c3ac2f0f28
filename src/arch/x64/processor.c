/* What entries need of the processor: the trampoline that saves all its registers, and an exchange
 * of two words. */
#include "arch/arch.h"
#include "base/numbers.h"

#include <cpuid.h>
#include <pthread.h>

/* The XSAVE components that a call can leave live: x87, SSE, AVX, the three of AVX-512, and APX.
 * Protection keys and AMX tiles are the thread's state, not the caller's. */
#define SAVED_COMPONENTS UINT32_C(0x800e7)
#define LEGACY_AREA_AND_HEADER 576
#define XSAVE_LEAF 0xd

void trampoline_fxsave(void);
void trampoline_xsave(void);
void trampoline_xsavec(void);

/* Read by trampoline.S. */
__attribute__((visibility("hidden"))) uint64_t vector_state_size = LEGACY_AREA_AND_HEADER;
__attribute__((visibility("hidden"))) uint32_t vector_state_mask;

static void (*chosen)(void) = trampoline_fxsave;

typedef struct cpuid_result {
    uint32_t eax, ebx, ecx, edx;
} cpuid_result;

static cpuid_result cpuid(uint32_t leaf, uint32_t subleaf)
{
    cpuid_result result;
    __cpuid_count(leaf, subleaf, result.eax, result.ebx, result.ecx, result.edx);
    return result;
}

static uint32_t enabled_components(void)
{
    uint32_t low;
    __asm__ volatile("xgetbv" : "=a"(low) : "c"(0) : "edx");
    return low;
}

static void choose(void)
{
    if (!(cpuid(1, 0).ecx & bit_OSXSAVE)) {
        return;
    }
    vector_state_mask = enabled_components() & SAVED_COMPONENTS;
    /* Components need not lie in order of number. The compact form is never larger. */
    for (uint32_t rest = vector_state_mask & ~UINT32_C(3); rest != 0; rest &= rest - 1) {
        const cpuid_result component = cpuid(XSAVE_LEAF, lowest_bit(rest));
        vector_state_size = size_max(vector_state_size, (size_t)component.ebx + component.eax);
    }
    chosen = cpuid(XSAVE_LEAF, 1).eax & bit_XSAVEC ? trampoline_xsavec : trampoline_xsave;
}

void (*arch_trampoline(void))(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose);
    return chosen;
}

bool arch_exchange_target(lazy_cell *cell, uintptr_t expected, uint64_t generation,
                          uintptr_t target)
{
    bool exchanged;
    __asm__ volatile("lock cmpxchg16b (%[cell])"
                     : "=@ccz"(exchanged), "+a"(expected), "+d"(generation)
                     : [cell] "r"(cell), "b"(target), "c"(generation)
                     : "memory");
    return exchanged;
}
