/* The trap flag. The kernel clears it for the length of a signal handler. */
#include "support/stepping.h"

#define TRAP_FLAG 0x100

/* The push must stay clear of the 128 bytes below the stack pointer that the compiler may use. */
#define CHANGE_FLAGS(operation, mask)                                                              \
    __asm__ volatile("lea -128(%%rsp), %%rsp; pushfq;" operation " %0, (%%rsp);"                   \
                     "popfq; lea 128(%%rsp), %%rsp"                                                \
                     :                                                                             \
                     : "i"(mask)                                                                   \
                     : "cc", "memory")

bool stepping_begin(void)
{
    CHANGE_FLAGS("orq", TRAP_FLAG);
    return true;
}

void stepping_end(void)
{
    CHANGE_FLAGS("andq", ~TRAP_FLAG);
}
