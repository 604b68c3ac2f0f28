/* Parts that tell the host, through `note`, when they run. */
#include <pthread.h>
#include <stdlib.h>

void note(char event);

#ifdef PART_LIFE
static void leave(void)
{
    note('x');
}

static void before_fork(void)
{
    note('f');
}

__attribute__((constructor)) static void construct(void)
{
    note('c');
    (void)atexit(leave);
    (void)at_quick_exit(leave);
    (void)pthread_atfork(before_fork, NULL, NULL);
}

__attribute__((destructor)) static void destruct(void)
{
    note('d');
}
#endif

#ifdef PART_LATER_LIFE
__attribute__((constructor)) static void construct(void)
{
    note('C');
}

__attribute__((destructor)) static void destruct(void)
{
    note('D');
}
#endif

#ifdef PART_THREAD_LIFE
int at_thread_exit(void (*handler)(void *), void *argument,
                   void *handle) __asm__("__cxa_thread_atexit_impl");
extern char own_handle __asm__("__dso_handle");

static void leave_thread(void *event)
{
    note(*(const char *)event);
}

long watch_thread(void)
{
    return at_thread_exit(leave_thread, "t", &own_handle);
}
#endif

#ifdef PART_INDIRECT
static long implementation(void)
{
    return 33;
}

static long (*choose(void))(void)
{
    note('r');
    return implementation;
}

long indirect(void) __attribute__((ifunc("choose")));
#endif

#ifdef PART_OLD_VERSION
#ifdef __x86_64__
__asm__(".symver old_absolute, labs@GLIBC_2.2.5");
#else
__asm__(".symver old_absolute, labs@GLIBC_2.17");
#endif
long old_absolute(long value);

long call_old_version(void)
{
    return old_absolute(-34);
}
#endif

#ifdef PART_THREAD_USER
extern _Thread_local long own_counter;

long read_own(void)
{
    return own_counter;
}
#endif

#ifdef PART_PLAIN_USER
extern long own_counter;

long read_plainly(void)
{
    return own_counter;
}
#endif
