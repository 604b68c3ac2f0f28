/* Prints a line from everything that runs before and after main. The argument says how to leave. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STATUS 3

static void constructors_handler(void)
{
    puts("constructor's handler");
}

static void first_handler(void)
{
    puts("first handler");
}

static void on_exit_handler(int status, void *unused)
{
    (void)unused;
    puts(status == STATUS ? "on_exit handler" : "on_exit handler, with the wrong status");
}

static void last_handler(void)
{
    puts("last handler");
}

static void quick_handler(void)
{
    puts("quick handler");
    fflush(stdout);
}

__attribute__((constructor)) static void construct(void)
{
    puts("constructor");
    atexit(constructors_handler);
}

__attribute__((constructor(200))) static void construct_early(void)
{
    puts("early constructor");
}

__attribute__((destructor(200))) static void destruct_late(void)
{
    puts("late destructor");
}

__attribute__((destructor)) static void destruct(void)
{
    puts("destructor");
}

static void *exit_from_thread(void *unused)
{
    (void)unused;
    exit(STATUS);
}

int main(int argc, char **argv)
{
    const char *way = argc > 1 ? argv[1] : "return";
    puts("main");
    atexit(first_handler);
    on_exit(on_exit_handler, NULL);
    atexit(last_handler);
    at_quick_exit(quick_handler);

    if (strcmp(way, "exit") == 0) {
        exit(STATUS);
    }
    if (strcmp(way, "quick") == 0) {
        quick_exit(STATUS);
    }
    pthread_t thread;
    if (strcmp(way, "thread") == 0 && pthread_create(&thread, NULL, exit_from_thread, NULL) == 0) {
        pthread_join(thread, NULL);
    }
    return STATUS;
}
