/* How the tests were built and started. These variables change a run:
 *
 *   ROOST_TEST_BACKEND   "dual" or "private": the back end of every fixture
 *   ROOST_TEST_POLICY    a restriction to put on the process first; see policy.h
 *   ROOST_TEST_SEED      a number that gives the random tests other sequences */
#ifndef ROOST_TESTS_SUPPORT_ENVIRONMENT_H
#define ROOST_TESTS_SUPPORT_ENVIRONMENT_H

#include <roost/runtime.h>

roost_backend chosen_backend(void);
uint64_t chosen_seed(void);

bool is_emulated(void);
bool is_sanitized(void);
bool has_thread_sanitizer(void);

/* How often to repeat something: `native` times, or fewer under a sanitizer or an emulator. */
size_t repetitions(size_t native);

#endif
