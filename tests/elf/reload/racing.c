/* Many functions that give their version, for threads to call while they are replaced. */
#include "version.h"

#define FOR_EIGHT(each, prefix)                                                                    \
    each(prefix##0) each(prefix##1) each(prefix##2) each(prefix##3) each(prefix##4)                \
        each(prefix##5) each(prefix##6) each(prefix##7)
#define FOR_ALL(each) FOR_EIGHT(each, a) FOR_EIGHT(each, b) FOR_EIGHT(each, c) FOR_EIGHT(each, d)

static _Thread_local long calls;

#define DEFINE(name)                                                                               \
    static long name(void)                                                                         \
    {                                                                                              \
        calls++;                                                                                   \
        return VERSION;                                                                            \
    }
#define LIST(name) name,

FOR_ALL(DEFINE)

long (*const racers[])(void) = {FOR_ALL(LIST)};

long count_calls(void)
{
    return calls;
}
