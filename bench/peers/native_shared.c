/* The callee in a shared library. */
#include "peers/native.h"

uint64_t native_shared_function(uintptr_t object)
{
    (void)object;
    return 1;
}
