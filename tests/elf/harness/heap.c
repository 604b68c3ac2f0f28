/* A copying collector that is as unforgiving as can be. Each collection copies what is live to
 * memory that was never used, and poisons all that came before, so no stale pointer works by luck.
 */
#include "harness/heap.h"

#include "harness/test.h"
#include "managed/managed.h"

#include <sys/mman.h>
#include <unistd.h>

#define HEAP_SIZE ((size_t)16 << 20)
#define POISON 0xdb
#define OBJECT_MARK 0x0b1ec7

/* It precedes the address of its object. */
typedef struct header {
    uintptr_t forward;
    uint32_t mark;
    uint16_t reference_count;
    uint16_t number_count;
} header;

static struct {
    uint8_t *memory;
    uint8_t *start; /* of the objects that may be live */
    uint8_t *old_end;
    uint8_t *free;
    managed_output output;
} heap;

static roost_stack *managed_stack; /* NULL if nothing moves */

static size_t size_of(const header *object)
{
    return sizeof *object + sizeof(long) * (size_t)(object->reference_count + object->number_count);
}

static header *take(size_t size)
{
    ensure(size <= (size_t)(heap.memory + HEAP_SIZE - heap.free));
    heap.free += size;
    return (header *)(heap.free - size);
}

static uintptr_t move(void *user, uintptr_t object)
{
    (void)user;
    header *old = (header *)object - 1;
    if ((uint8_t *)old < heap.start || (uint8_t *)object > heap.old_end ||
        object % sizeof(long) != 0 || old->mark != OBJECT_MARK) {
        _exit(EXIT_BAD_ROOT);
    }
    if (old->forward == 0) {
        old->forward = (uintptr_t)memcpy(take(size_of(old)), old, size_of(old)) + sizeof *old;
        heap.output.moves++;
    }
    return old->forward;
}

static void collect(void)
{
    heap.output.host_calls++;
    if (!managed_stack) {
        return;
    }
    heap.old_end = heap.free;
    ensure(roost_update_stack(managed_stack, ROOST_OPTIONS(roost_collector, .move = move)) ==
           ROOST_OK);
    for (uint8_t *scanned = heap.old_end; scanned != heap.free;) {
        header *object = (header *)scanned;
        uintptr_t *references = (uintptr_t *)(object + 1);
        for (size_t index = 0; index < object->reference_count; index++) {
            references[index] = references[index] != 0 ? move(NULL, references[index]) : 0;
        }
        scanned += size_of(object);
    }
    memset(heap.start, POISON, (size_t)(heap.old_end - heap.start));
    heap.start = heap.old_end;
    heap.output.collections++;
}

void *managed_allocate(long reference_count, long number_count)
{
    collect();
    const header made = {0, OBJECT_MARK, (uint16_t)reference_count, (uint16_t)number_count};
    header *object = take(size_of(&made));
    *object = made;
    return object + 1;
}

void managed_print(long value)
{
    collect();
    ensure(heap.output.count < MOST_OUTPUT);
    heap.output.values[heap.output.count++] = value;
}

static bool catches(uint64_t exception, uintptr_t type)
{
    const bool matches = *(const long *)exception == *(const long *)type;
    collect();
    return matches;
}

void heap_offer(void)
{
    offer("managed_allocate", (uintptr_t)managed_allocate);
    offer("managed_print", (uintptr_t)managed_print);
    offer("managed_stack", (uintptr_t)&managed_stack);
    offer("roost_throw", (uintptr_t)roost_throw);
    offer("roost_take_exception", (uintptr_t)roost_take_exception);
    rig.catches = catches;
}

static void open_heap(void)
{
    heap.memory = mmap(NULL, HEAP_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ensure(heap.memory != MAP_FAILED);
    heap.start = heap.free = heap.memory;
    heap.output = (managed_output){0};
}

static managed_output close_heap(void)
{
    ensure(munmap(heap.memory, HEAP_SIZE) == 0);
    return heap.output;
}

managed_output heap_run_still(void (*program)(void))
{
    open_heap();
    program();
    return close_heap();
}

managed_output heap_run_moving(uintptr_t program)
{
    open_heap();
    ensure(roost_stack_create(rig.runtime, NULL, &managed_stack) == ROOST_OK);
    ensure(roost_call(managed_stack, program, NULL, 0, NULL) == ROOST_OK);
    roost_stack_destroy(managed_stack);
    managed_stack = NULL;
    return close_heap();
}
