/* Throwing and catching in C++. */
#include "stack/foreign.h"

void throw_foreign(void)
{
    throw 1;
}

bool catch_foreign(void (*body)(void))
{
    try {
        body();
    } catch (int) {
        return true;
    }
    return false;
}
