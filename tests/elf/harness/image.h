/* Files in memory, for tests that damage them or hand them over as bytes. */
#ifndef TESTS_ELF_HARNESS_IMAGE_H
#define TESTS_ELF_HARNESS_IMAGE_H

#include <elf.h>
#include <stddef.h>
#include <stdint.h>

typedef struct image {
    uint8_t *bytes; /* to be freed; a terminator follows them */
    size_t size;
} image;

image image_read(const char *path);

/* The header of an object's section, which must exist, and what the section holds. */
Elf64_Shdr *image_section(image object, const char *name);
void *image_contents(image object, const char *name);

#endif
