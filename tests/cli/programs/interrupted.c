/* Makes a first call from a signal handler that has interrupted libc's allocator under its lock.
 * malloc_stats writes to stderr with that lock held, so the signal is raised from such a write. */
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static volatile sig_atomic_t handled;

__attribute__((noinline, section(".text.from_handler"))) static void note_signal(void)
{
    handled = 1;
}

static void handle(int number)
{
    (void)number;
    note_signal();
}

static ssize_t raise_on_write(void *cookie, const char *bytes, size_t size)
{
    (void)cookie;
    (void)bytes;
    raise(SIGUSR1);
    return (ssize_t)size;
}

static void *do_nothing(void *unused)
{
    return unused;
}

int main(void)
{
    /* malloc takes no lock in a process that has never had a second thread. */
    pthread_t thread;
    FILE *trigger = fopencookie(NULL, "w", (cookie_io_functions_t){.write = raise_on_write});
    if (trigger == NULL || pthread_create(&thread, NULL, do_nothing, NULL) != 0) {
        return EXIT_FAILURE;
    }
    pthread_join(thread, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handle}, NULL);
    setvbuf(trigger, NULL, _IONBF, 0);

    FILE *errors = stderr;
    stderr = trigger;
    malloc_stats();
    stderr = errors;
    fputc('\n', trigger); /* a sanitizer's malloc_stats does not use the stream */
    fclose(trigger);
    puts(handled ? "handled" : "missed");
    return EXIT_SUCCESS;
}
