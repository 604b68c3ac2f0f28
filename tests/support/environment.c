/* Reads the variables, and the definitions that the build passes in. */
#include "support/test.h"

#define SLOWDOWN 4

roost_backend chosen_backend(void)
{
    const char *name = getenv("ROOST_TEST_BACKEND");
    if (!name || strcmp(name, "automatic") == 0) {
        return ROOST_BACKEND_AUTOMATIC;
    }
    if (strcmp(name, "dual") == 0) {
        return ROOST_BACKEND_DUAL;
    }
    ensure(strcmp(name, "private") == 0);
    return ROOST_BACKEND_PRIVATE;
}

uint64_t chosen_seed(void)
{
    const char *seed = getenv("ROOST_TEST_SEED");
    return seed ? strtoull(seed, NULL, 0) : 1;
}

bool is_emulated(void)
{
    return TEST_EMULATED;
}

bool is_sanitized(void)
{
    return TEST_SANITIZERS[0] != '\0';
}

bool has_thread_sanitizer(void)
{
    return strstr(TEST_SANITIZERS, "thread") != NULL;
}

size_t repetitions(size_t native)
{
    return is_emulated() || is_sanitized() ? (native + SLOWDOWN - 1) / SLOWDOWN : native;
}
