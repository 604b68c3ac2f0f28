/* Indirect functions, global and local: called, and with their address taken in code and data. */
#include <stdio.h>

typedef int (*operation)(int);

static int square(int value)
{
    return value * value;
}

static int cube(int value)
{
    return value * value * value;
}

operation choose_square(void)
{
    return square;
}

operation choose_cube(void)
{
    return cube;
}

int exported(int value) __attribute__((ifunc("choose_square")));
static int internal(int value) __attribute__((ifunc("choose_cube")));

static const volatile operation in_data = exported;

int main(void)
{
    const volatile operation in_code = exported;
    printf("%d %d %d %d %d\n", exported(3), internal(3), in_data(4), in_code(5),
           in_data == in_code);
    return 0;
}
