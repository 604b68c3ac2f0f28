/* On AArch64 only a debugger can set the single-step bit. */
#include "support/stepping.h"

bool stepping_begin(void)
{
    return false;
}

void stepping_end(void)
{
}
