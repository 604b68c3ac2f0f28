/* A conversation with a running program, a line at a time. A read waits for as long as it takes. */
#ifndef TESTS_CLI_HARNESS_SESSION_H
#define TESTS_CLI_HARNESS_SESSION_H

#include "harness/process.h"

#include <stdio.h>
#include <sys/types.h>

typedef struct session {
    pid_t process;
    FILE *input;
    FILE *output;
    FILE *errors;
} session;

session session_start(const char *const *words);

/* Starts a program that was built for the target, under the emulator if there is one. */
#define SESSION(...) session_start(WORDS(LAUNCHER __VA_ARGS__))

/* The next line of a stream, without its end. It lasts until the next one is read. */
const char *session_line(FILE *stream);

/* Sends a line, and gives the next line of output. */
const char *session_ask(const session *program, const char *line);

/* Closes the input, and asserts that the program then ends with zero and says nothing more. */
void session_finish(const session *program);

#endif
