/* Setting and reading every register, in assembly. Each architecture uses as much of a
 * register_file as the processor has, at the widest vectors that it supports. */
#ifndef ROOST_TESTS_CALL_REGISTER_FILE_H
#define ROOST_TESTS_CALL_REGISTER_FILE_H

#define FILE_GENERAL 0
#define FILE_FLAGS 256
#define FILE_FLOAT_STATUS 264
#define FILE_STACK_POINTER 272
#define FILE_STACK_ARGUMENT 280
#define FILE_MASKS 512
#define FILE_VECTORS 1536
#define FILE_SIZE (FILE_VECTORS + 32 * 256)

#ifndef __ASSEMBLER__
#include <stdint.h>

typedef struct register_file {
    _Alignas(16) uint8_t bytes[FILE_SIZE];
} register_file;

/* Finds out which registers the processor has, before the calls below, and names them. */
const char *registers_detect(void);

/* Calls `target` with every register, the flags and a word on the stack taken from `given`. On
 * AArch64 that leaves out x16, x17 and the link register. To its own caller it is a C function. */
void registers_call(uintptr_t target, const register_file *given);

/* A target that stores all of them in registers_seen, with the stack pointer. */
void registers_capture(void);
extern register_file registers_seen;

#endif
#endif
