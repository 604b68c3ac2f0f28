/* The ways in which code reaches a function whose result is its version. */
#include "version.h"

typedef long (*callback)(void);

OUT_OF_LINE long exported(void)
{
    return opaque(VERSION);
}

OUT_OF_LINE static long hidden(void)
{
    return opaque(10 * VERSION);
}

callback held = hidden;

long address_of_hidden(void)
{
    opaque(VERSION);
    return (long)hidden;
}

OUT_OF_LINE static long names_itself(void)
{
    opaque(VERSION);
    return (long)names_itself;
}

long address_of_names_itself(void)
{
    return (long)names_itself;
}

/* The hundreds say which body ran, and the rest what it reached. */
long call_after_interlude(void)
{
    interlude();
    return 100 * VERSION + hidden() + exported();
}

/* NOLINTNEXTLINE(misc-no-recursion) */
OUT_OF_LINE static long descend(long depth)
{
    if (depth == 0) {
        return VERSION;
    }
    interlude();
    return opaque(10 * opaque(descend(depth - 1)) + VERSION);
}

long recurse(void)
{
    return descend(opaque(1));
}
