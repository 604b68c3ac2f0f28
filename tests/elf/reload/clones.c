/* Static functions that the compilers fit to their callers: gcc in clones that keep their names
 * from one build to the next, and clang in place. */
#include "version.h"

typedef struct pair {
    long left;
    long right;
} pair;

OUT_OF_LINE static long scale(long factor, long value)
{
    return opaque(factor) * value;
}

OUT_OF_LINE static long pick(const pair *from)
{
    return opaque(BY_VERSION(from->left, from->right + 1000));
}

OUT_OF_LINE static long drop_one(long first, long second)
{
    return opaque(BY_VERSION(first, second + 1000));
}

long call_scale(void)
{
    interlude();
    return BY_VERSION(scale(3, opaque(5)), scale(opaque(7), 11));
}

long call_pick(void)
{
    const pair both = {opaque(1), opaque(2)};
    interlude();
    return pick(&both);
}

long call_drop_one(void)
{
    interlude();
    return drop_one(opaque(1), opaque(2));
}

#define FIVE_TIMES(code) code code code code code
#define TEN_TIMES(code) FIVE_TIMES(code) FIVE_TIMES(code)

/* gcc inlines the test, and leaves the rest in a part. */
static long guard(long value)
{
    if (value == 0) {
        return 0;
    }
    TEN_TIMES(interlude(); value = opaque(value); interlude();)
    return value + BY_VERSION(0, 1000);
}

long call_guard(void)
{
    interlude();
    return guard(opaque(1)) + guard(opaque(0)) * guard(opaque(2));
}

long (*const keeps_guard_whole)(long) = guard;
