/* Shows one aspect of the process that it runs in. The first argument says which. */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *child_message = "child";

static void echo(char **words)
{
    for (; *words != NULL; words++) {
        printf("[%s]", *words);
    }
    putchar('\n');
}

/* The "+" stops at the first operand, but only if this is the first getopt in the process. */
static void list_options(int argc, char **argv)
{
    printf("from %d: ", optind);
    for (int letter = 0; (letter = getopt(argc, argv, "+ab")) != -1;) {
        putchar(letter);
    }
    printf(", up to %d\n", optind);
}

static void copy_input(void)
{
    size_t count = 0;
    for (int byte = 0; (byte = fgetc(stdin)) != EOF; count++) {
        fputc(byte, stdout);
    }
    fprintf(stderr, "%zu bytes\n", count);
}

static void enter_child(void)
{
    child_message = "child, after its handler";
}

/* In a section of its own, so that neither process has installed it at the fork. */
__attribute__((noinline, section(".text.after_fork"))) static void announce(const char *message)
{
    puts(message);
}

static int fork_and_announce(void)
{
    pthread_atfork(NULL, NULL, enter_child);
    pid_t child = fork();
    if (child == 0) {
        announce(child_message);
        exit(EXIT_SUCCESS);
    }
    int status = -1;
    waitpid(child, &status, 0);
    announce("parent");
    return status != 0;
}

int main(int argc, char **argv, char **environment)
{
    const char *aspect = argc > 1 ? argv[1] : "";
    if (strcmp(aspect, "echo") == 0) {
        echo(argv + 2);
    } else if (strcmp(aspect, "name") == 0) {
        printf("%s %s\n", argv[0], program_invocation_short_name);
    } else if (strcmp(aspect, "copy") == 0) {
        copy_input();
    } else if (strcmp(aspect, "environment") == 0) {
        printf("%s, and main %s environ\n", getenv("BIRD"),
               environment == environ ? "has" : "lacks");
    } else if (strcmp(aspect, "return") == 0) {
        return atoi(argv[2]);
    } else if (strcmp(aspect, "exit") == 0) {
        exit(atoi(argv[2]));
    } else if (strcmp(aspect, "terminate") == 0) {
        raise(SIGTERM);
    } else if (strcmp(aspect, "fork") == 0) {
        return fork_and_announce();
    } else {
        list_options(argc, argv);
    }
    return EXIT_SUCCESS;
}
