/* A 256-bit result, which only x86-64 can return by the C convention, through an interceptor. */
#include "call/probes.h"
#include "call/stubs.h"

#include <immintrin.h>

static __m256d subtract(__m256d a, __m256d b)
{
    return _mm256_sub_pd(a, b);
}

CALLS_GENERATED_CODE static void subtract_through(uintptr_t stub, double *difference)
{
    _mm256_storeu_pd(difference, ((__typeof__(subtract) *)stub)(_mm256_setr_pd(10, 20, 30, 40),
                                                                _mm256_setr_pd(1, 2, 3, 4)));
}

TEST(wide_vector_result_comes_back_whole)
{
    if (!__builtin_cpu_supports("avx")) {
        skip_because("the processor has no AVX");
    }
    open_client(test);
    double difference[4];
    subtract_through(INTERCEPTOR(.interceptor = proceed_among_junk, .signature = signature_of(NULL),
                                 .target = (uintptr_t)subtract),
                     difference);
    assert_memory_equal(difference, ((const double[]){9, 18, 27, 36}), sizeof difference);
}
