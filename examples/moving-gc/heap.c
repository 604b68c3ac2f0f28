/* Cheney's copying collector. Roost supplies the roots, and this file does the rest.
 *
 * Threads allocate by adding to `used`. Everything else changes only while the world is stopped. */
#include "heap.h"

#include "check.h"

#include <roost/roots.h>
#include <roost/thread.h>

#include <stdalign.h>
#include <stdatomic.h>
#include <string.h>

#define SPACE_SIZE ((size_t)256 * 1024) /* small, so that it fills often */
#define POISON 0xdb

static alignas(struct vm_object) uint8_t spaces[2][SPACE_SIZE];
static uint8_t *space = spaces[0];
static uint8_t *old_space = spaces[1];
static atomic_size_t used; /* beyond SPACE_SIZE once an allocation has failed */
static size_t collections;
static bool is_stressed;

static size_t object_size(size_t length)
{
    return sizeof(struct vm_object) + length * sizeof(vm_reference);
}

static size_t reserve(size_t size)
{
    return atomic_fetch_add_explicit(&used, size, memory_order_relaxed);
}

static vm_reference evacuate(vm_reference object)
{
    if (object->copy == NULL) {
        size_t size = object_size(object->length);
        object->copy = memcpy(space + reserve(size), object, size);
    }
    return object->copy;
}

static uintptr_t move_root(void *user, uintptr_t object)
{
    (void)user;
    return (uintptr_t)evacuate((vm_reference)object);
}

/* A root that the last collection missed points into the other space. */
static bool verify_root(void *user, uintptr_t object)
{
    (void)user;
    return object - (uintptr_t)old_space < SPACE_SIZE;
}

static void collect(roost_runtime *runtime)
{
    uint8_t *empty = old_space;
    old_space = space;
    space = empty;
    size_t old_used = atomic_exchange(&used, 0);

    /* Every frame of every thread and fibre, and the exceptions in flight. */
    check(roost_update_all(
        runtime, ROOST_OPTIONS(roost_collector, .move = move_root, .check = verify_root)));

    for (size_t scanned = 0; scanned < used;) {
        vm_reference object = (vm_reference)(space + scanned);
        for (size_t index = 0; index < object->length; index++) {
            if (object->fields[index] != NULL) {
                object->fields[index] = evacuate(object->fields[index]);
            }
        }
        scanned += object_size(object->length);
    }
    memset(old_space, POISON, old_used < SPACE_SIZE ? old_used : SPACE_SIZE);
    collections++;
}

static void make_room(roost_runtime *runtime, size_t size)
{
    check(roost_world_stop(runtime));
    /* Another thread may have collected while this one waited. */
    if (used + size > SPACE_SIZE || is_stressed) {
        collect(runtime);
        require(used + size <= SPACE_SIZE, "the heap is full");
    }
    roost_world_resume(runtime);
}

vm_reference heap_allocate(roost_runtime *runtime, size_t length, int64_t number)
{
    require(length < SPACE_SIZE / sizeof(vm_reference), "an object is larger than the heap");
    size_t size = object_size(length);
    if (is_stressed) {
        make_room(runtime, size);
    }
    size_t offset = reserve(size);
    while (offset + size > SPACE_SIZE) {
        make_room(runtime, size);
        offset = reserve(size);
    }
    vm_reference object = memset(space + offset, 0, size);
    object->length = length;
    object->number = number;
    return object;
}

void heap_stress(void)
{
    is_stressed = true;
}

size_t heap_collections(void)
{
    return collections;
}
