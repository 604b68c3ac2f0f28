/* A regular file is read straight into place. Anything else, such as a pipe, is collected first. */
#include "read/file.h"

#include "base/report.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define LARGEST_STREAM ((size_t)1 << 30)

static roost_status fail_system(const char *path, const char *action)
{
    char text[128];
    const char *cause = strerror_r(errno, text, sizeof text);
    return FAIL(ROOST_ERROR_SYSTEM, path, "cannot %s: %s", action, cause);
}

/* Reads until `*size` is `capacity` or the file ends. */
static roost_status fill(int descriptor, const char *path, uint8_t *bytes, size_t capacity,
                         size_t *size)
{
    while (*size < capacity) {
        const ssize_t count = read(descriptor, bytes + *size, capacity - *size);
        if (count > 0) {
            *size += (size_t)count;
        } else if (count == 0) {
            break;
        } else if (errno != EINTR) {
            return fail_system(path, "read");
        }
    }
    return ROOST_OK;
}

static roost_status read_stream(arena *memory, int descriptor, const char *path, scratch *buffer,
                                span *contents)
{
    size_t size = 0;
    do {
        if (size >= LARGEST_STREAM) {
            return FAIL(ROOST_ERROR_LIMIT, path, "a stream must be shorter than 1 GiB");
        }
        if (!scratch_reserve(buffer, size + 1, size)) {
            return FAIL_MEMORY();
        }
        TRY(fill(descriptor, path, buffer->bytes, buffer->capacity, &size));
    } while (size == buffer->capacity);
    *contents = (span){(const uint8_t *)arena_copy_text(memory, buffer->bytes, size), size};
    return contents->bytes ? ROOST_OK : FAIL_MEMORY();
}

static roost_status read_open_file(arena *memory, int descriptor, const char *path, span *contents)
{
    struct stat facts;
    if (fstat(descriptor, &facts) != 0) {
        return fail_system(path, "read");
    }
    if (!S_ISREG(facts.st_mode)) {
        scratch buffer = {.allocator = memory->allocator};
        const roost_status status = read_stream(memory, descriptor, path, &buffer, contents);
        scratch_release(&buffer);
        return status;
    }
    uint8_t *bytes = ARENA_NEW(memory, uint8_t, (size_t)facts.st_size);
    if (!bytes) {
        return FAIL_MEMORY();
    }
    *contents = (span){bytes, 0};
    return fill(descriptor, path, bytes, (size_t)facts.st_size, &contents->size);
}

roost_status file_read(arena *memory, const char *path, span *contents)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return fail_system(path, "open");
    }
    const roost_status status = read_open_file(memory, descriptor, path, contents);
    close(descriptor);
    return status;
}
