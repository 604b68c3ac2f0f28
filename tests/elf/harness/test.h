/* What every test of the importer includes. A program is a file of TESTs; runner.c has its main,
 * whose optional argument is a pattern that selects tests by name. */
#ifndef TESTS_ELF_HARNESS_TEST_H
#define TESTS_ELF_HARNESS_TEST_H

#include "harness/allocator.h"
#include "harness/image.h"
#include "harness/rig.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Long series of images take one case in this many. */
#define IMAGE_STRIDE ((size_t)(EMULATED || SANITIZERS[0] != '\0' ? 5 : 1))

/* Modes from LAZY to this are tried on the variant of this number. */
static inline link_mode last_mode(size_t variant)
{
    return variant % IMAGE_STRIDE == 0 ? IMAGE : EAGER;
}

void register_test(const char *name, CMUnitTestFunction body);

/* Defines a test. It starts with a fresh rig, which must be consistent and leak nothing after. */
#define TEST(name)                                                                                 \
    static void name(void **state);                                                                \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        register_test(#name, name);                                                                \
    }                                                                                              \
    static void name(__attribute__((unused)) void **state)

/* Checks a status, and that the message holds `first` and `second`. */
void check_status(roost_status actual, roost_status expected, const char *first, const char *second,
                  const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);

#define assert_ok(call) check_status(call, ROOST_OK, "", "", __FILE__, __LINE__)
#define assert_refused(call, status, name, cause)                                                  \
    check_status(call, status, name, cause, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

_Noreturn void abandon(const char *condition, const char *file, int line);

/* Ends the process rather than the test, so it serves in any thread, handler or child. */
#define ensure(condition) ((condition) ? (void)0 : abandon(#condition, __FILE__, __LINE__))

#endif
