/* Prints the greeting or, given an argument, the answer of the function that libc has too. */
#include "greeting.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    (void)argv;
    puts(argc > 1 ? gnu_get_libc_release() : greeting());
    return 0;
}
