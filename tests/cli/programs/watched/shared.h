/* The program that is watched. Each source is compiled once for each VERSION. */
#ifndef VERSION
#define VERSION 1
#endif

int answer(void);
int supply(void);

static inline __attribute__((always_inline)) int rebate(int value)
{
    return value - (VERSION == 5 ? 2 : 1);
}
