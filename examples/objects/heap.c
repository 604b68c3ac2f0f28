/* Memory: Cheney's copying collector for objects, and an arena for what is never freed. */
#include "objects.h"

#include <stdarg.h>
#include <string.h>

#define ARENA_WORDS ((size_t)4 << 20)
#define SPACE_WORDS ((size_t)1 << 20)
#define HEADER_WORDS (sizeof(struct object) / sizeof(union word))
#define POISON 0xdb

static union word spaces[2][SPACE_WORDS];
static union word *space = spaces[0];
static union word *old_space = spaces[1];
static size_t used;

static size_t words_for(size_t size)
{
    return (size + sizeof(union word) - 1) / sizeof(union word);
}

void *permanent(size_t size)
{
    static union word arena[ARENA_WORDS];
    static size_t taken;
    taken += words_for(size);
    if (taken > ARENA_WORDS) {
        die("the program is too large");
    }
    return &arena[taken - words_for(size)];
}

const char *permanent_format(const char *format, va_list values)
{
    va_list copy;
    va_copy(copy, values);
    size_t size = (size_t)vsnprintf(NULL, 0, format, copy) + 1;
    va_end(copy);
    char *text = permanent(size);
    vsnprintf(text, size, format, values);
    return text;
}

const char *permanent_text(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const char *text = permanent_format(format, values);
    va_end(values);
    return text;
}

struct object *heap_literal(struct type *type, const void *bytes, size_t size)
{
    struct object *object = permanent(sizeof(*object) + size);
    *object = (struct object){type, words_for(size)};
    memcpy(object->items, bytes, size);
    return object;
}

static bool lies_in(const union word *start, uintptr_t address)
{
    return address - (uintptr_t)start < sizeof(spaces[0]);
}

/* An object that has moved keeps its new address in place of its type. */
static uintptr_t move(void *user, uintptr_t address)
{
    (void)user;
    if (!lies_in(old_space, address)) {
        return address;
    }
    struct object *object = (struct object *)address;
    if (!lies_in(space, (uintptr_t)object->type)) {
        object->type = memcpy(&space[used], object, ITEM_OFFSET(object->length));
        used += HEADER_WORDS + object->length;
    }
    return (uintptr_t)object->type;
}

static void move_all(union word *words, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        words[index].address = move(NULL, words[index].address);
    }
}

/* A root that the last collection missed points into the wrong space. */
static bool verify(void *user, uintptr_t address)
{
    (void)user;
    return !lies_in(space, address);
}

static void collect(void)
{
    union word *empty = old_space;
    size_t old_used = used;
    old_space = space;
    space = empty;
    used = 0;

    /* Frames, the arguments of calls that wait in a resolver, exceptions, and literals in code. */
    check(roost_update_all(runtime, ROOST_OPTIONS(roost_collector, .move = move, .check = verify)));
    for (struct type *type = all_types; type != NULL; type = type->next) {
        move_all(type->statics, type->definition->static_count);
    }
    for (size_t scanned = 0; scanned < used;) {
        struct object *object = (struct object *)&space[scanned];
        move_all(object->items, type_is_raw(object->type) ? 0 : object->length);
        scanned += HEADER_WORDS + object->length;
    }
    memset(old_space, POISON, old_used * sizeof(union word));

    roost_counter *collections = NULL;
    check(roost_counter_intern(runtime, "collections", &collections));
    roost_counter_add(collections, 1);
}

/* Marks a place where objects are allowed to move. Under --stress they do. */
void heap_may_collect(void)
{
    if (stressing) {
        collect();
    }
}

static bool has_room(size_t length)
{
    return used + HEADER_WORDS + length <= SPACE_WORDS;
}

struct object *heap_allocate(struct type *type, size_t length)
{
    if (stressing || !has_room(length)) {
        collect();
    }
    if (!has_room(length)) {
        static const char full[] = "the heap is full";
        throw_value(heap_literal(string_type, full, sizeof(full)));
    }
    struct object *object = memset(&space[used], 0, ITEM_OFFSET(length));
    used += HEADER_WORDS + length;
    *object = (struct object){type, length};
    return object;
}

/* Makes an Int or a String, from bytes that are not in the heap. */
struct object *heap_box(struct type *type, const void *bytes, size_t size)
{
    struct object *object = heap_allocate(type, words_for(size));
    memcpy(object->items, bytes, size);
    return object;
}

/* A copy of a literal that can move, if there is room for one. It never throws. */
const struct object *heap_copy(const struct object *literal)
{
    size_t size = literal->length * sizeof(union word);
    return has_room(literal->length) ? heap_box(literal->type, literal->items, size) : literal;
}
