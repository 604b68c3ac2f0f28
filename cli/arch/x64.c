/* The command on x86-64. */
#include "arch/arch.h"

const char arch_name[] = "x86-64";

cs_err arch_open_capstone(csh *capstone)
{
    return cs_open(CS_ARCH_X86, CS_MODE_64, capstone);
}
