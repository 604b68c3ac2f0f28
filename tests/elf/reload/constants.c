/* Constants that change, beside code and constants of each kind that do not. */
#include "version.h"

const long limit = BY_VERSION(5, 6);
const char motto[] = {'m', BY_VERSION('a', 'b'), '\0'};
const long steady_limit = 9;

#if VERSION == 1
long frozen = 1;
#else
const long frozen = 2;
#endif

static const long table[] = {1, 2, BY_VERSION(3, 4)};
static const long steady_table[] = {7, 8, 9};

long greeting(void)
{
    return (long)BY_VERSION("hello", "good morning to you");
}

long steady_greeting(void)
{
    return (long)"farewell";
}

long from_table(void)
{
    return table[opaque(2)];
}

long steady_address(void)
{
    return (long)steady_table;
}

long steady_before_scaled(void)
{
    return (long)((double)opaque(1000) * 5.001953125);
}

long scaled(void)
{
    return (long)((double)opaque(1000) * BY_VERSION(1.001953125, 2.001953125));
}

long steady_scaled(void)
{
    return (long)((double)opaque(1000) * 3.001953125);
}

long steady_choice(void)
{
    static long count;
    switch (count++) {
    case 0:
        return opaque(3);
    case 1:
        return opaque(5) + 1;
    case 2:
        return opaque(7) * 3;
    case 3:
        return opaque(9) - 2;
    case 4:
        return opaque(11) ^ 4;
    default:
        return (long)__func__;
    }
}
