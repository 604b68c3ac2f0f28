/* Does what compilers leave to libgcc.a: wide division, complex and 128-bit floating point, atomics
 * that choose their instructions at run time on AArch64, and processor detection on x86-64. */
#include <complex.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>

#define THREAD_COUNT 4
#define INCREMENTS 10000

#ifdef __x86_64__
typedef __float128 quadruple;
#define PROCESSOR_IS_KNOWN __builtin_cpu_supports("sse2") /* only if a constructor has run */
#else
typedef long double quadruple;
#define PROCESSOR_IS_KNOWN true
#endif

static atomic_int count;

static void *increment(void *unused)
{
    for (int step = 0; step < INCREMENTS; step++) {
        atomic_fetch_add(&count, 1);
    }
    return unused;
}

int main(void)
{
    volatile __int128 dividend = (__int128)3 << 100;
    volatile __int128 divisor = (__int128)3 << 60;
    printf("quotient %lld\n", (long long)(dividend / divisor));

    volatile double complex left = 1 + 2 * I;
    volatile double complex right = 3 + 4 * I;
    double complex product = left * right;
    printf("product %g%+gi\n", creal(product), cimag(product));

    volatile quadruple three = 3;
    printf("third %f\n", (double)(1 / three));

    pthread_t threads[THREAD_COUNT];
    for (int index = 0; index < THREAD_COUNT; index++) {
        pthread_create(&threads[index], NULL, increment, NULL);
    }
    for (int index = 0; index < THREAD_COUNT; index++) {
        pthread_join(threads[index], NULL);
    }
    printf("count %d\n", atomic_load(&count));
    puts(PROCESSOR_IS_KNOWN ? "processor known" : "processor unknown");
    return 0;
}
