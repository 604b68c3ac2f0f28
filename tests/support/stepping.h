/* Single-stepping the calling thread, which then gets SIGTRAP after every instruction. */
#ifndef ROOST_TESTS_SUPPORT_STEPPING_H
#define ROOST_TESTS_SUPPORT_STEPPING_H

#include <stdbool.h>

/* Returns false if a thread cannot step itself on this architecture. */
bool stepping_begin(void);
void stepping_end(void);

#endif
