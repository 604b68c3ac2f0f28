/* The allocator for clients that bring none. */
#include "base/allocator.h"

#include <stdlib.h>

static void *allocate_with_malloc(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

static void release_with_free(void *user, void *block, size_t size)
{
    (void)user;
    (void)size;
    free(block);
}

const roost_allocator default_allocator = {allocate_with_malloc, release_with_free, NULL};
