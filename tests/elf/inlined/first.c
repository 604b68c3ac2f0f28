/* Inlines static and global functions, in a whole function, a clone and a cold part. */
#include "shared.h"

__attribute__((cold)) void note(char event);

volatile long first_is_rare;

/* Its address is taken, so it has a body too. second.c has another of this name. */
static INLINED long helper(int outermost)
{
    return from_header(__LINE__, outermost) + 10;
}

long (*const first_helper)(int) = helper;

long first_static(void)
{
    return helper(__LINE__) + 20;
}

long first_global(void)
{
    return defined_once(__LINE__) + 30;
}

/* gcc clones it without the constant. */
static __attribute__((noinline)) long cloned(long constant)
{
    return from_header(__LINE__, 0) + constant;
}

long first_clone(void)
{
    return cloned(40) + 1;
}

/* gcc moves the branch to a cold part on x86-64. */
long first_cold(void)
{
    if (first_is_rare) {
        note('c');
        return helper(__LINE__) + 50;
    }
    return defined_nowhere(__LINE__, 0) + 60;
}
