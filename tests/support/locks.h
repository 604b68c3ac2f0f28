/* Watching the library's mutexes, through the linker's --wrap. */
#ifndef ROOST_TESTS_SUPPORT_LOCKS_H
#define ROOST_TESTS_SUPPORT_LOCKS_H

#include <stddef.h>

/* Declares the two ends of a function that is linked with --wrap: wrapped_NAME, which the test
 * defines and the library calls, and real_NAME. */
#define DECLARE_WRAPPED(name)                                                                      \
    __typeof__(name) wrapped_##name __asm__("__wrap_" #name), real_##name __asm__("__real_" #name)

/* How many mutexes this thread holds, and how many it has ever taken. */
size_t locks_held(void);
size_t locks_taken(void);

#endif
