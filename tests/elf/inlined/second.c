/* Inlines what first.c does, and defines what that only inlines. */
#include "shared.h"

extern long defined_once(int outermost);

static INLINED long helper(int outermost)
{
    return from_header(__LINE__, outermost) + 70;
}

long second_static(void)
{
    return helper(__LINE__) + 80;
}

long second_global(void)
{
    return defined_once(__LINE__) + 90;
}
