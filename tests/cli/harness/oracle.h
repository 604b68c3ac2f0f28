/* Compares `roost symbolize` on an object with llvm-symbolizer on a normal link of it. */
#ifndef TESTS_CLI_HARNESS_ORACLE_H
#define TESTS_CLI_HARNESS_ORACLE_H

#include "harness/process.h"

/* Runs one of LLVM's tools, which must succeed, and gives its output. */
char *oracle_run(const char *const *words, const char *input);

/* Asserts that the two print the same for `count` seeded PCs of the object's functions, and returns
 * what that is. */
const char *oracle_expect_same_chains(const char *object, const char *linked, size_t count);

#endif
