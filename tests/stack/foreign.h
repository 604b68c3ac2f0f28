/* C++ exceptions for tests in C. */
#ifndef ROOST_TESTS_STACK_FOREIGN_H
#define ROOST_TESTS_STACK_FOREIGN_H

#include <roost/types.h>

ROOST_BEGIN_DECLARATIONS

void throw_foreign(void);

/* Returns whether `body` threw. */
bool catch_foreign(void (*body)(void));

ROOST_END_DECLARATIONS

#endif
