// The other half of the C++ program.
#include "classes.hpp"

static Noisy second("second");
__attribute__((init_priority(150))) static Noisy urgent("urgent");

Shape *make_square()
{
    Noisy local("local");
    Square<3>::made += next_ticket();
    return new Square<3>;
}

int (*address_of_next_ticket())()
{
    return next_ticket;
}
