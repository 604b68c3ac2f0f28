/* Holds inlined copies of the shared functions. */
#include "shared.h"

long hold_price(void)
{
    return price();
}

long hold_tax(void)
{
    return tax();
}

long hold_fee(void)
{
    return fee();
}
