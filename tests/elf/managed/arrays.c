/* Loops whose pointers are derived: inside an array, at its end, and far outside it. */
#include "managed.h"

#define LENGTH 12
#define FAR 100000

typedef long MANAGED *numbers;

SEPARATE numbers array_fill(long first)
{
    numbers array = managed_allocate(0, LENGTH);
    for (numbers at = array, end = array + LENGTH; at != end; at++) {
        managed_print(first);
        *at = first++;
    }
    return array;
}

/* The cursors change places, so that neither has one base that is known when compiling. */
SEPARATE void array_interleave(numbers one, numbers other, long count)
{
    while (count-- > 0) {
        managed_print(*one);
        numbers next = one + 1;
        one = other;
        other = next;
    }
}

SEPARATE void array_print_backwards(numbers array, long count)
{
    for (numbers at = array + count; at != array;) {
        managed_print(*--at);
    }
}

/* As for an array whose indices do not start at zero. */
SEPARATE void array_print_biased(numbers array, long bias)
{
    for (numbers origin = array - bias; origin != array + (LENGTH - FAR); origin++) {
        managed_print(origin[FAR]);
    }
}

SEPARATE void array_print_table(numbers MANAGED *rows, long count)
{
    for (numbers MANAGED *row = rows; row != rows + count; row++) {
        for (numbers at = *row, end = at + LENGTH; at < end; at += 4) {
            managed_print(*at);
        }
    }
}

void arrays(void)
{
    numbers MANAGED *rows = managed_allocate(3, 0);
    for (long index = 0; index < 3; index++) {
        numbers row = array_fill(100 * index);
        rows[index] = row;
    }
    array_interleave(rows[0], rows[1], 2 * LENGTH);
    array_print_backwards(rows[1], LENGTH);
    array_print_biased(rows[2], FAR);
    array_print_table(rows, 3);
}
