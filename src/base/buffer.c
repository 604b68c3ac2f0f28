/* Growing and freeing buffers. */
#include "base/buffer.h"

bool buffer_move(buffer *array, const roost_allocator *allocator, size_t capacity)
{
    uint8_t *bytes = allocate(allocator, capacity);
    if (!bytes) {
        return false;
    }
    if (array->bytes) {
        memcpy(bytes, array->bytes, array->size);
        release(allocator, array->bytes, array->capacity);
    }
    array->bytes = bytes;
    array->capacity = capacity;
    return true;
}

void buffer_release(buffer *array, const roost_allocator *allocator)
{
    release(allocator, array->bytes, array->capacity);
    *array = (buffer){0};
}
