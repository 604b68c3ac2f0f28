/* What greeting.c defines, in an object or in a shared library. */
#ifndef TESTS_CLI_PROGRAMS_GREETING_H
#define TESTS_CLI_PROGRAMS_GREETING_H

const char *greeting(void);

/* A harmless function that libc has too. */
const char *gnu_get_libc_release(void);

#endif
