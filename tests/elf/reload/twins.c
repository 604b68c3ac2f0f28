/* Static variables of one name, which optimised code uses from one function, and a structure that
 * clang splits into numbered pieces. */
#include "version.h"

static struct {
    long early;
    long middle;
    long late;
} record;

#if VERSION > 1
static inline __attribute__((always_inline)) long hundreds(void)
{
    static long count;
    return count += 100;
}
#else
#define hundreds() 0
#endif

static inline __attribute__((always_inline)) long ones(void)
{
    static long count;
    return count += 1;
}

static inline __attribute__((always_inline)) long tens(void)
{
    static long count;
    return count += 10;
}

long count_all(void)
{
    return hundreds() + ones() + tens();
}

long count_fields(void)
{
    const long early = VERSION > 1 ? record.early += 100 : 0;
    return early + (record.middle += 1) + (record.late += 10);
}
