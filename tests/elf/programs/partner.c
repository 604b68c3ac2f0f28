/* The half of the features program that the other one calls. */
#include "features.h"

#include <stdarg.h>
#include <stdio.h>

__attribute__((common)) int tentative[8];
char large_array[1 << 17];
int internal_count = 40;

int replaceable(void)
{
    return 2;
}

int twice(int value)
{
    return 2 * value;
}
PLUGIN(twice);

int twice_again(int value) __attribute__((alias("twice")));

static int square(int value)
{
    return value * value;
}

const operation partner_table[2] = {twice, square};

operation address_of_twice(void)
{
    return twice;
}

int hidden_step(int value)
{
    internal_count += 2;
    return value + 1;
}

double weigh(int count, ...)
{
    va_list values;
    va_start(values, count);
    double total = 0;
    for (int index = 1; index <= count; index++) {
        total += index * va_arg(values, double);
    }
    va_end(values);
    return total;
}

/* The cases differ enough to need a jump table. */
int classify(int value)
{
    switch (value) {
    case 0:
        return twice(internal_count);
    case 1:
        return internal_count + 3;
    case 2:
        return tentative[7] - 1;
    case 3:
        return large_array[3];
    case 4:
        return replaceable() * 7;
    case 5:
        return internal_count ^ 5;
    default:
        return -value;
    }
}

__attribute__((cold, noinline)) static void complain(int index)
{
    printf(" (negative at %d)", index);
}

/* gcc moves the complaint to a .cold part, which jumps back into the loop. */
int checked_sum(const int *values, int count)
{
    int total = 0;
    for (int index = 0; index < count; index++) {
        if (values[index] < 0) {
            complain(index);
            total *= 2;
        }
        total += values[index];
    }
    return total;
}

__attribute__((constructor)) static void construct(void)
{
    tentative[7] = 77;
    puts("constructor of partner");
}

__attribute__((constructor(200))) static void construct_200(void)
{
    puts("constructor 200");
}

__attribute__((destructor)) static void destruct(void)
{
    puts("destructor of partner");
}

__attribute__((destructor(200))) static void destruct_200(void)
{
    puts("destructor 200");
}
