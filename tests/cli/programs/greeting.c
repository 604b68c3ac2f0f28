/* Tells which of its builds was linked. It needs no system header, so it compiles for any target.
 */
#include "greeting.h"

#ifndef GREETING
#define GREETING "an object"
#endif

const char *greeting(void)
{
    return GREETING;
}

const char *gnu_get_libc_release(void)
{
    return GREETING;
}
