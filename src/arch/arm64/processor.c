/* What entries need of the processor: the trampoline that saves all its registers, and an exchange
 * of two words. */
#include "arch/arch.h"

#include <sys/auxv.h>

void trampoline_neon(void);
void trampoline_sve(void);

void (*arch_trampoline(void))(void)
{
    return getauxval(AT_HWCAP) & HWCAP_SVE ? trampoline_sve : trampoline_neon;
}

bool arch_exchange_target(lazy_cell *cell, uintptr_t expected, uint64_t generation,
                          uintptr_t target)
{
    uint64_t difference;
    uint64_t other;
    __asm__ volatile("1: ldaxp %0, %1, [%2]\n"
                     "eor %0, %0, %3\n"
                     "eor %1, %1, %4\n"
                     "orr %0, %0, %1\n"
                     "cbnz %0, 2f\n"
                     "stlxp %w1, %5, %4, [%2]\n"
                     "cbnz %w1, 1b\n"
                     "2:"
                     : "=&r"(difference), "=&r"(other)
                     : "r"(cell), "r"(expected), "r"(generation), "r"(target)
                     : "memory");
    return difference == 0;
}
