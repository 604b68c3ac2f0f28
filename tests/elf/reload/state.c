/* Variables of every kind. Each function counts in ones at first, and in hundreds later. */
#include "version.h"

#define STEP BY_VERSION(1, 100)

long global = BY_VERSION(10, 77);
long tentative;
static long in_file = 20;
_Thread_local long own_global = 30;
static _Thread_local long own_first = 40;
static _Thread_local long own_second;

#if VERSION > 1
long added = 500;
static _Thread_local long own_added = 600;

long count_added(void)
{
    static long count = 700;
    return ++count + ++added;
}

long count_own_added(void)
{
    return ++own_added + own_first;
}
#endif

long count_global(void)
{
    tentative += STEP;
    return (global += STEP) + tentative;
}

long count_in_file(void)
{
    return in_file += STEP;
}

long count_left(void)
{
    static long count = 1000;
    return count += STEP;
}

long count_right(void)
{
    static long count = 2000;
    return count += STEP;
}

#if VERSION > 1
long count_last(void)
{
    static char count;
    return ++count;
}
#endif

long count_own(void)
{
    static _Thread_local long count;
    own_first += STEP;
    own_second += STEP;
    return (own_global += STEP) + own_first + own_second + (count += STEP);
}
