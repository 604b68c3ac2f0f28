/* The source of the version 1 images beside it. Every later release must open those files, so they
 * are never remade, and this file stays as it is. They came from GCC 12 for each architecture:
 *
 *     gcc -O2 -fPIC -g -ffile-prefix-map="$PWD"=. -c census.c
 *     roost compile census.o -o ARCHITECTURE-v1.roost
 *
 * The variables are global so that the compiler cannot fold them away. */
#include <stdio.h>
#include <stdlib.h>

typedef struct flock {
    const char *name;
    int *size;
    int (*count)(int nest);
} flock;

const int eggs[] = {2, 3, 5, 7, 11, 13};
int rooks = 40;
int wrens;
_Thread_local int tally = 100;

static inline int clutch(int nest)
{
    return eggs[nest];
}

static int count_rooks(int nest)
{
    return rooks * clutch(nest);
}

static int count_wrens(int nest)
{
    return wrens + clutch(nest + 1);
}

flock flocks[] = {{"rooks", &rooks, count_rooks}, {"wrens", &wrens, count_wrens}};
int (*print_line)(const char *text) = puts;

__attribute__((constructor)) static void construct(void)
{
    wrens += 9;
    print_line("constructor");
}

__attribute__((destructor)) static void destruct(void)
{
    fputs("destructor\n", stdout);
}

static void report_tally(void)
{
    printf("exit handler: tally %d\n", tally);
}

int main(int argc, char **argv)
{
    const int nest = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0;
    atexit(report_tally);
    for (size_t index = 0; index < sizeof flocks / sizeof *flocks; index++) {
        const flock *birds = &flocks[index];
        const int count = birds->count(nest);
        tally += count;
        fprintf(stdout, "%d %s: %d\n", *birds->size, birds->name, count);
    }
    return EXIT_SUCCESS;
}
