/* Brings an input into memory, so that no side is timed reading it. */
#ifndef BENCH_HARNESS_FILE_H
#define BENCH_HARNESS_FILE_H

#include <stddef.h>
#include <stdint.h>

typedef struct file_image {
    uint8_t *bytes; /* to be given to free */
    size_t size;
} file_image;

file_image file_read(const char *path);

#endif
