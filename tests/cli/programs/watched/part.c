/* Version 3 needs a function that only version 2 of main.c has, and version 4 grows a variable.
 * Version 5 is version 1 with another rebate. */
#include "shared.h"

int calls[VERSION == 4 ? 2 : 1];

__attribute__((noinline)) int version(void)
{
    volatile int hidden_from_callers = (VERSION - 1) % 4 + 1;
    return hidden_from_callers;
}

int answer(void)
{
    return 100 * (VERSION == 3 ? supply() : version()) + ++calls[0];
}

int discount(int value)
{
    return rebate(value);
}
