/* A constructor and a destructor, and a set of variables between __start_ and __stop_. */
#include "version.h"

extern long marks_start[] __asm__("__start_marks");
extern long marks_stop[] __asm__("__stop_marks");

__attribute__((section("marks"), used)) static long first_mark = 1;
__attribute__((section("marks"), used)) static long second_mark = 2;

__attribute__((constructor)) static void start(void)
{
    note(BY_VERSION('c', 'C'));
}

__attribute__((destructor)) static void finish(void)
{
    note(BY_VERSION('d', 'D'));
}

long raise_marks(void)
{
    long sum = 0;
    for (long *mark = marks_start; mark != marks_stop; mark++) {
        sum += *mark += BY_VERSION(1, 100);
    }
    return sum;
}
