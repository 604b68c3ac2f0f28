/* Answers each line of input, from another directory than it started in, while a thread spins in
 * the code that is replaced. */
#include "shared.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

int version(void);

#if VERSION == 2
int supply(void)
{
    return version() + 1;
}
#endif

static void *spin(void *unused)
{
    while (version() != 0) {
        sched_yield();
    }
    return unused;
}

static int status_of_child(void)
{
    int status = -1;
    if (fork() == 0) {
        exit(version());
    }
    wait(&status);
    return WEXITSTATUS(status);
}

__attribute__((noinline)) static int reply(const char *line)
{
    if (strcmp(line, "rebate\n") == 0) {
        return rebate(version());
    }
    return strcmp(line, "fork\n") == 0 ? status_of_child() : answer();
}

int main(int argc, char **argv)
{
    pthread_t thread;
    if (chdir("/") != 0 || (argc > 1 && strcmp(argv[1], "spin") == 0 &&
                            pthread_create(&thread, NULL, spin, NULL) != 0)) {
        return EXIT_FAILURE;
    }
    for (char line[64]; fgets(line, sizeof line, stdin) != NULL; fflush(stdout)) {
        printf("%d\n", reply(line));
    }
    return EXIT_SUCCESS;
}
