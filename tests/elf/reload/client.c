/* Calls a function of faults.c, and later takes it over. */
#include "version.h"

long service(void);

#if VERSION > 1
OUT_OF_LINE long service(void)
{
    return opaque(3);
}
#endif

long use_service(void)
{
    return service();
}
