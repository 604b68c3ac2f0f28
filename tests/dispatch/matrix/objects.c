/* Copying objects from space to space. */
#include "dispatch/matrix/objects.h"

#define JUNK 0xdb

static object *next_space(object_heap *heap)
{
    return heap->spaces[(heap->collections + 1) % SPACE_COUNT];
}

object *object_at(object_heap *heap, size_t number)
{
    return &heap->spaces[heap->collections % SPACE_COUNT][number];
}

uintptr_t address_of_object(object_heap *heap, size_t number)
{
    return (uintptr_t)object_at(heap, number);
}

static uintptr_t new_address(void *user, uintptr_t address)
{
    object_heap *heap = user;
    const size_t offset = address - address_of_object(heap, 0);
    ensure(offset < sizeof heap->spaces[0] && offset % sizeof(object) == 0);
    return (uintptr_t)next_space(heap) + offset;
}

static void update_field(object_heap *heap, uintptr_t *field)
{
    *field = *field ? new_address(heap, *field) : 0;
}

void move_every_object(object_heap *heap, roost_runtime *runtime)
{
    const roost_collector collector = {
        .struct_size = sizeof collector, .move = new_address, .user = heap};
    if (roost_update_all(runtime, &collector) != ROOST_OK) {
        abort_with(roost_error_message());
    }
    for (size_t i = 0; i < OBJECTS_IN_SPACE; i++) {
        object *copy = &next_space(heap)[i];
        *copy = *object_at(heap, i);
        update_field(heap, &copy->receiver);
        for (size_t member = 0; member < MEMBER_COUNT; member++) {
            update_field(heap, &copy->members[member]);
        }
    }
    memset(object_at(heap, 0), JUNK, sizeof heap->spaces[0]);
    heap->collections++;
}
