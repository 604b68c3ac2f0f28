/* Shows that each thread starts with its own, correctly initialised, thread-local variables, and
 * still has them in the destructor of a key. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>

static int increment(int value)
{
    return value + 1;
}

_Thread_local int exported = 7;
static _Thread_local long zeros[700];
static _Thread_local _Alignas(128) char text[8] = "fresh";
static _Thread_local int (*volatile step)(int) = increment;
static pthread_key_t key;

static void at_thread_exit(void *name)
{
    printf("%s leaves with %d\n", (const char *)name, exported);
}

/* The arguments stay in registers across the accesses, if the model allows it. */
__attribute__((noinline)) static double mix(long a, long b, long c, long d, double x, double y)
{
    zeros[699] += a;
    exported += (int)b;
    return (double)(a + 2 * b + 3 * c + 4 * d + zeros[699]) * x + y;
}

static void *work(void *name)
{
    static volatile long one = 1;
    const double mixed = mix(one, one + 1, one + 2, one + 3, (double)one / 2, (double)one / 4);
    printf("%s: %.2f %d %s %ld %d\n", (const char *)name, mixed, step(exported), text, zeros[0],
           (int)((uintptr_t)text * one % 128));
    text[0] = 'F';
    zeros[0] = 5;
    pthread_setspecific(key, name);
    return NULL;
}

int main(void)
{
    exported++; /* the linker's key comes first, so its destructor does too */
    pthread_key_create(&key, at_thread_exit);
    work("main");
    for (int round = 0; round < 2; round++) {
        pthread_t thread;
        pthread_create(&thread, NULL, work, "other");
        pthread_join(thread, NULL);
    }
    printf("main again: %d %s %ld\n", exported, text, zeros[0]);
    return 0;
}
