/* What first.c and second.c both inline. Each call hands down its own line, so the host
 * can compare the chain that it finds with the one that ran. */
#ifndef TESTS_ELF_INLINED_SHARED_H
#define TESTS_ELF_INLINED_SHARED_H

#define INLINED inline __attribute__((always_inline))

/* The host's. It is told the lines from the innermost out, and zero for the rest. */
long probe(int innermost, int middle, int outermost);

static INLINED long from_header(int middle, int outermost)
{
    return probe(__LINE__, middle, outermost) + 1;
}

/* No file has an external definition of this one. */
INLINED long defined_nowhere(int middle, int outermost)
{
    return probe(__LINE__, middle, outermost) + 2;
}

/* second.c has that of this one. */
INLINED long defined_once(int outermost)
{
    return defined_nowhere(__LINE__, outermost) + 3;
}

#endif
