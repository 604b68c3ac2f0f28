/* Which vector registers this AArch64 processor has. */
#include "call/register_file.h"

#include <stdbool.h>
#include <sys/auxv.h>

/* Read by register_file.S. */
bool has_sve;

const char *registers_detect(void)
{
    has_sve = (getauxval(AT_HWCAP) & HWCAP_SVE) != 0;
    return has_sve ? "SVE" : "Neon";
}
