/* Reads whole files. */
#include "harness/file.h"

#include "harness/check.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

file_image file_read(const char *path)
{
    struct stat status;
    FILE *file = fopen(path, "rb");
    if (file == NULL || fstat(fileno(file), &status) != 0) {
        fail("cannot open %s: %s", path, strerror(errno));
    }
    size_t size = (size_t)status.st_size;
    file_image image = {allocate(size, 1), size};
    if (fread(image.bytes, 1, size, file) != size) {
        fail("cannot read %s", path);
    }
    fclose(file);
    return image;
}
