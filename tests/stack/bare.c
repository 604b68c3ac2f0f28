/* Compiled without unwind tables. */
#include "stack/chain.h"

uint64_t call_barely(void *argument, uint64_t (*function)(void *))
{
    const volatile uint64_t result = function(argument); /* so that it is no tail call */
    return result;
}
