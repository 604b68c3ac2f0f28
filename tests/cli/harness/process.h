/* Runs a program to its end and collects what it printed. Includes cmocka, for every test here. */
#ifndef TESTS_CLI_HARNESS_PROCESS_H
#define TESTS_CLI_HARNESS_PROCESS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* A list of strings that ends with NULL. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

#define KILLED_BY(signal) (-(signal))

typedef struct process_request {
    const char *const *words; /* the program and its arguments */
    const char *input;        /* default: none */
    const char *output_file;  /* default: collect the output */
    bool is_native;           /* a tool of the machine that builds, which needs no emulator */
} process_request;

/* The texts last until the test program ends. */
typedef struct process_result {
    int status; /* the exit status, or KILLED_BY a signal */
    const char *output;
    const char *errors;
} process_result;

process_result process_run(process_request request);

#define RUN(...) process_run((process_request){.words = WORDS(__VA_ARGS__)})

/* A private, writable copy of a file, with a zero after it. It lasts as a result's texts do. */
typedef struct file_contents {
    char *bytes;
    size_t size;
} file_contents;

file_contents file_load(const char *path);
void file_store(const char *path, const void *bytes, size_t size);

#endif
