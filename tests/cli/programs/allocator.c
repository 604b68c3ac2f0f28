/* Defines malloc and its kin over an arena, and counts the blocks that come from there. They are in
 * a section of their own, so that they must be installed while the program runs. */
#include <stdalign.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define BLOCK_COUNT 100
#define ALLOCATOR __attribute__((noinline, section(".text.allocator")))

static alignas(max_align_t) uint8_t arena[1 << 20];
static size_t used;

ALLOCATOR void *malloc(size_t size)
{
    if (size >= sizeof arena - used) {
        return NULL;
    }
    void *block = arena + used;
    used += (size / alignof(max_align_t) + 1) * alignof(max_align_t);
    return block;
}

ALLOCATOR void free(void *block)
{
    (void)block;
}

/* Nothing is reused, so every block is still zero. */
ALLOCATOR void *calloc(size_t count, size_t size)
{
    size_t total = 0;
    return __builtin_mul_overflow(count, size, &total) ? NULL : malloc(total);
}

/* The old block lies before the new one, so `size` bytes from it are within the arena. */
ALLOCATOR void *realloc(void *block, size_t size)
{
    void *larger = malloc(size);
    return larger != NULL && block != NULL ? memmove(larger, block, size) : larger;
}

int main(void)
{
    int own = 0;
    for (size_t size = 1; size <= BLOCK_COUNT; size++) {
        void *block = size % 2 == 0 ? malloc(size) : calloc(1, size);
        own += (uintptr_t)block - (uintptr_t)arena < sizeof arena;
        free(block);
    }
    printf("%d of %d blocks are from the arena\n", own, BLOCK_COUNT);
    return 0;
}
