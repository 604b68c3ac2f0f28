/* Inlines the shared functions, and has the code of one. */
#include "shared.h"

volatile long rate = 1;

extern long price(void);

long make_tax(void)
{
    return tax() + fee();
}

long make_fee(void)
{
    return fee();
}
