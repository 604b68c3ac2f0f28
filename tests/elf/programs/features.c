/* Uses most of what a linker does for C, and prints what it sees. */
#include "features.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern const plugin first_plugin[] __asm__("__start_plugins");
extern const plugin last_plugin[] __asm__("__stop_plugins");
extern __attribute__((weak)) int missing_function(void);
extern __attribute__((weak)) int missing_variable;

__attribute__((common)) int tentative[8];
static _Alignas(256) char aligned[3] = "ab";
static const char *const words[] = {"zero", "one", "two"};
static int forks_seen;

__attribute__((weak)) int replaceable(void)
{
    return 1;
}

static int negate(int value)
{
    return -value;
}
PLUGIN(negate);

static void before_all(int count, char **arguments, char **environment)
{
    printf("early: %d %d %d\n", count, arguments[count] == NULL, environment != NULL);
}
__attribute__((used, section(".preinit_array"))) static void (*early)(int, char **,
                                                                      char **) = before_all;

__attribute__((constructor)) static void construct(void)
{
    puts("constructor of features");
}

__attribute__((constructor(300))) static void construct_300(void)
{
    puts("constructor 300");
}

__attribute__((destructor)) static void destruct(void)
{
    puts("destructor of features");
}

__attribute__((destructor(300))) static void destruct_300(void)
{
    puts("destructor 300");
}

static void say_goodbye(void)
{
    puts("atexit");
}

static void note_fork(void)
{
    forks_seen++;
}

static int compare(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

static void show_symbols(void)
{
    printf("weak: %d %d %d\n", replaceable(), missing_function ? missing_function() : -1,
           &missing_variable == NULL);
    printf("identity: %d %d\n", address_of_twice() == twice, partner_table[0] == twice);
    printf("calls: %d %d %d\n", twice(4), twice_again(5), partner_table[1](7));
    printf("hidden: %d", hidden_step(1));
    printf(" %d\n", internal_count);
    for (const plugin *item = first_plugin; item != last_plugin; item++) {
        printf("plugin %s: %d\n", item->name, item->run(9));
    }
}

static void show_data(int one)
{
    large_array[sizeof large_array - one] = 'z';
    printf("data: %s %s %d %d %c\n", words[one], aligned, (int)((size_t)aligned * one % 256),
           tentative[7], large_array[sizeof large_array - 1]);
    int values[] = {5, 3, 9, one};
    qsort(values, 4, sizeof *values, compare);
    printf("sorted: %d %d, sums %d", values[0], values[3], checked_sum(values, 4));
    values[2] = -1;
    printf(" %d\n", checked_sum(values, 4));
    for (int value = 0; value < 8; value++) {
        printf("%d ", classify(value));
    }
    size_t (*volatile length)(const char *) = strlen;
    fprintf(stdout, "\nhost: %zu %.3f %.1f\n", length(words[2]), cbrt(27.0 * one),
            weigh(3, 1.5, 2.5, 4.0));
}

static void show_fork(void)
{
    pthread_atfork(note_fork, note_fork, NULL);
    fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        _exit(classify(forks_seen));
    }
    int status = 0;
    waitpid(child, &status, 0);
    printf("fork: %d %d\n", forks_seen, WEXITSTATUS(status));
}

int main(int count, char **arguments)
{
    (void)arguments;
    atexit(say_goodbye);
    show_symbols();
    show_data(count);
    show_fork();
    return 0;
}
