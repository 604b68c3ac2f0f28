/* Version 2 is sound. Each later one has one fault, after a function that is sound. */
#include "version.h"

long missing(void);

#if VERSION == 4
long counts[3];
#elif VERSION == 5
_Thread_local long counts[2];
#else
long counts[2];
#endif

long version(void)
{
    return 100 * VERSION + ++counts[0];
}

#if VERSION != 6
long service(void)
{
    return BY_VERSION(1, 2);
}
#endif

#if VERSION == 3
long use_missing(void)
{
    return missing();
}
#elif VERSION == 7
_Thread_local char large[100000];
#endif
