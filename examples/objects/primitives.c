/* What is written in C. Compiled code calls these directly, and a walk crosses their frames by
 * their .eh_frame. An allocation moves every object, so they read `given` again after one. */
#include "calls.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define MAX_MESSAGE 1024

/* Values and errors. */

static struct object *box_number(int64_t number)
{
    return heap_box(int_type, &number, sizeof(number));
}

static struct object *box_text(const char *text)
{
    return text != NULL ? heap_box(string_type, text, strlen(text) + 1) : NULL;
}

/* Null is false, and anything else is true. */
static struct object *box_truth(bool truth)
{
    return truth ? box_number(1) : NULL;
}

void throw_value(const struct object *value)
{
    roost_throw(stack, (uintptr_t)value);
    die("%s", roost_error_message());
}

void throw_error(const char *format, ...)
{
    char message[MAX_MESSAGE];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof(message), format, values);
    va_end(values);
    throw_value(box_text(message));
}

static struct object *expect(const struct type *type, struct object *value)
{
    if (!type_admits(type, value)) {
        throw_error("expected %s, not %s", type->name, value != NULL ? value->type->name : "null");
    }
    return value;
}

static int64_t number_of(struct object *value)
{
    return expect(int_type, value)->items[0].number;
}

static const char *text_of(struct object *value)
{
    return (const char *)expect(string_type, value)->items;
}

static size_t arity_of(struct object *value)
{
    return expect(function_type, value)->items[FUNCTION_ARITY].address;
}

static void expect_arity(struct object *function, size_t arity)
{
    if (arity_of(function) != arity) {
        throw_error("expected a function of arity %zu, not %zu", arity, arity_of(function));
    }
}

void show(FILE *file, const struct object *value)
{
    if (value == NULL) {
        fputs("null", file);
    } else if (value->type == int_type) {
        fprintf(file, "%" PRId64, value->items[0].number);
    } else {
        fputs(value->type == string_type ? (const char *)value->items : value->type->name, file);
    }
}

/* What the compiler calls by itself. A type comes as the first word. */

static struct object *make(struct type *type, size_t length, struct arguments given)
{
    struct object *object = heap_allocate(type, length);
    memcpy(object->items, given.at, given.count * sizeof(union word));
    return object;
}

struct object *make_array(struct arguments given)
{
    return make(array_type, given.count, given);
}

struct object *make_function(struct arguments given)
{
    return make(function_type, given.count, given);
}

struct object *make_object(struct arguments given)
{
    struct type *type = (struct type *)given.at[0];
    struct arguments fields = {given.at + 1, given.count - 1};
    if (!type->definition->is_ordinary || fields.count > type->definition->field_count) {
        throw_error("%s cannot be made from these values", type->name);
    }
    return make(type, type->definition->field_count, fields);
}

struct object *test_type(struct arguments given)
{
    return box_truth(type_admits((struct type *)given.at[0], given.at[1]));
}

struct object *expect_function(struct arguments given)
{
    expect_arity(given.at[0], given.count - 1);
    return NULL;
}

struct object *overflow_stack(struct arguments given)
{
    (void)given;
    throw_error("the stack is full");
}

/* What a program calls by name. Arithmetic wraps around. */

static struct object *add(struct arguments given)
{
    uint64_t left = (uint64_t)number_of(given.at[0]);
    return box_number((int64_t)(left + (uint64_t)number_of(given.at[1])));
}

static struct object *subtract(struct arguments given)
{
    uint64_t left = (uint64_t)number_of(given.at[0]);
    return box_number((int64_t)(left - (uint64_t)number_of(given.at[1])));
}

static struct object *multiply(struct arguments given)
{
    uint64_t left = (uint64_t)number_of(given.at[0]);
    return box_number((int64_t)(left * (uint64_t)number_of(given.at[1])));
}

static struct object *less(struct arguments given)
{
    int64_t left = number_of(given.at[0]);
    return box_truth(left < number_of(given.at[1]));
}

static struct object *equal(struct arguments given)
{
    const struct object *left = given.at[0];
    const struct object *right = given.at[1];
    bool are_boxes =
        left != NULL && right != NULL && type_is_raw(left->type) && left->length == right->length;
    return box_truth(are_boxes ? memcmp(left, right, ITEM_OFFSET(left->length)) == 0
                               : left == right);
}

static struct object *print(struct arguments given)
{
    for (size_t index = 0; index < given.count; index++) {
        fputs(index > 0 ? " " : "", stdout);
        show(stdout, given.at[index]);
    }
    putchar('\n');
    return NULL;
}

static struct object *length(struct arguments given)
{
    return box_number((int64_t)expect(array_type, given.at[0])->length);
}

static struct object *item_at(struct arguments given)
{
    const struct object *array = expect(array_type, given.at[0]);
    int64_t index = number_of(given.at[1]);
    if ((uint64_t)index >= array->length) {
        throw_error("the array has no item %" PRId64, index);
    }
    return array->items[index].object;
}

static struct object *combine(struct arguments given)
{
    size_t arity = arity_of(given.at[0]);
    expect_arity(given.at[1], arity);
    struct object *function = heap_allocate(function_type, FUNCTION_LENGTH);
    function->items[FUNCTION_INVOKE].address = multicast_delegate(arity);
    function->items[FUNCTION_ARITY].address = arity;
    function->items[FUNCTION_RECEIVER].object = given.at[0];
    function->items[FUNCTION_SECOND].object = given.at[1];
    return function;
}

/* Objects move while qsort runs, so it sorts their indexes. No exception may pass through it: the
 * first bad outcome takes the function's place in `given`, and is dealt with afterwards. */
struct sorting {
    struct arguments given;
    roost_status status;
};

static int compare_indexes(void *user, const void *left, const void *right)
{
    struct sorting *sorting = user;
    if (sorting->status != ROOST_OK) {
        return 0;
    }
    const union word *items = sorting->given.at[0]->items;
    const struct object *function = sorting->given.at[1];
    const uint64_t arguments[] = {(uintptr_t)function, items[*(const uintptr_t *)left].address,
                                  items[*(const uintptr_t *)right].address};
    union word result = {0};
    sorting->status = roost_call(stack, function->items[FUNCTION_INVOKE].address, arguments,
                                 COUNT(arguments), &result.address);
    if (sorting->status == ROOST_OK && type_admits(int_type, result.object)) {
        return (number_of(result.object) > 0) - (number_of(result.object) < 0);
    }
    sorting->status = sorting->status == ROOST_OK ? ROOST_ERROR_CLIENT : sorting->status;
    sorting->given.at[1] = result.object;
    return 0;
}

static struct object *sort(struct arguments given)
{
    size_t count = expect(array_type, given.at[0])->length;
    expect_arity(given.at[1], 2);
    uintptr_t order[MAX_LOCALS]; /* an array is made from words of a frame */
    for (size_t index = 0; index < count; index++) {
        order[index] = index;
    }
    struct sorting sorting = {given, ROOST_OK};
    sort_with(order, count, sizeof(*order), compare_indexes, &sorting);
    if (sorting.status == ROOST_ERROR_THROWN) {
        throw_value(given.at[1]);
    }
    if (sorting.status != ROOST_OK) {
        expect(int_type, given.at[1]);
    }
    struct object *sorted = heap_allocate(array_type, count);
    for (size_t index = 0; index < count; index++) {
        sorted->items[index] = given.at[0]->items[order[index]];
    }
    return sorted;
}

static struct object *throw_given(struct arguments given)
{
    throw_value(given.at[0]);
}

static struct object *load(struct arguments given)
{
    if (module_load(text_of(given.at[0])) != ROOST_OK) {
        throw_error("%s", roost_error_message());
    }
    return NULL;
}

static struct object *code_of(struct arguments given)
{
    return box_text(
        name_behind(expect(function_type, given.at[0])->items[FUNCTION_INVOKE].address));
}

static struct object *counter(struct arguments given)
{
    const roost_counter *found = roost_counter_find(runtime, text_of(given.at[0]));
    return found != NULL ? box_number(roost_counter_value(found)) : NULL;
}

static const struct primitive primitives[] = {
    {"+", 2, 2, add},
    {"-", 2, 2, subtract},
    {"*", 2, 2, multiply},
    {"<", 2, 2, less},
    {"=", 2, 2, equal},
    {"print", 0, SIZE_MAX, print},
    {"array", 0, SIZE_MAX, make_array},
    {"length", 1, 1, length},
    {"at", 2, 2, item_at},
    {"combine", 2, 2, combine},
    {"sort", 2, 2, sort},
    {"throw", 1, 1, throw_given},
    {"load", 1, 1, load},
    {"code-of", 1, 1, code_of},
    {"counter", 1, 1, counter},
    {"backtrace", 0, 0, print_backtrace},

    /* No program can write these names. */
    {"make function", 0, 0, make_function},
    {"make object", 0, 0, make_object},
    {"test type", 0, 0, test_type},
    {"expect function", 0, 0, expect_function},
    {"overflow stack", 0, 0, overflow_stack},
};

/* The primitive that a form calls, or NULL. */
const struct primitive *primitive_find(const struct node *form)
{
    for (const struct primitive *next = primitives; next < primitives + COUNT(primitives); next++) {
        if (node_is(form, next->name, next->least, next->most)) {
            return next;
        }
    }
    return NULL;
}

primitive_function *primitive_named(const char *name)
{
    const struct primitive *next = primitives;
    while (strcmp(next->name, name) != 0) {
        next++;
    }
    return next->function;
}

const char *primitive_name(primitive_function *function)
{
    const struct primitive *next = primitives;
    while (next->function != function) {
        next++;
    }
    return next->name;
}

/* The methods of Int and String. They are given the value, not the box around it. */

static struct object *int_compare(const int64_t *number, struct object *other)
{
    return box_number((*number > number_of(other)) - (*number < number_of(other)));
}

static struct object *string_compare(const char *text, struct object *other)
{
    int order = strcmp(text, text_of(other));
    return box_number((order > 0) - (order < 0));
}

static struct object *string_length(const char *text)
{
    return box_number((int64_t)strlen(text));
}

uintptr_t native_find(const char *name)
{
    return strcmp(name, "Int.compare") == 0      ? (uintptr_t)int_compare
           : strcmp(name, "String.compare") == 0 ? (uintptr_t)string_compare
                                                 : (uintptr_t)string_length;
}
