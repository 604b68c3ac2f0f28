/* For compiling without -fPIC: it takes the addresses of its own code and data, and only calls the
 * host, so low addresses suit it. */
#include <stdio.h>

static int squares[16];
static const char *const names[] = {"even", "odd"};

static int square(int value)
{
    return value * value;
}

int main(int count, char **arguments)
{
    (void)arguments;
    int (*volatile function)(int) = square;
    for (int index = 0; index < 15 + count; index++) {
        squares[index] = function(index);
    }
    printf("%d is %s\n", squares[count + 6], names[squares[count + 6] % 2]);
    return 0;
}
