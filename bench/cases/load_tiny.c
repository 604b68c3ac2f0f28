/* Time to link 10,000 objects of one function each, measured as work/load.h describes.
 *
 * They are copies of one object from the C compiler, frame rules included, each with its own
 * number patched into the function's name and answer. After each turn every function is called. */
#include "harness/check.h"
#include "work/encode.h"
#include "work/load.h"
#include "work/tiny.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OBJECT_COUNT 10000

static void replace_once(file_image object, const void *mark, const void *bytes, size_t size)
{
    uint8_t *place = memmem(object.bytes, object.size, mark, size);
    check(place != NULL, "the pattern object lacks a mark");
    memcpy(place, bytes, size);
    check(memmem(object.bytes, object.size, mark, size) == NULL,
          "the pattern object has a mark twice");
}

static file_image copy_pattern(file_image pattern, const char *name, uint16_t answer)
{
    file_image object = {allocate(pattern.size, 1), pattern.size};
    memcpy(object.bytes, pattern.bytes, pattern.size);
    replace_once(object, TINY_NAME, name, sizeof TINY_NAME);

    uint8_t mark[ENCODE_MAX_SIZE];
    uint8_t instruction[ENCODE_MAX_SIZE];
    encode_load_result(mark, TINY_ANSWER);
    replace_once(object, mark, instruction, encode_load_result(instruction, answer));
    return object;
}

static void call_functions(const load_work *work, const uintptr_t *addresses)
{
    for (size_t number = 0; number < work->symbol_count; number++) {
        uint32_t (*function)(void) = (uint32_t(*)(void))addresses[number];
        if (function() != number) {
            fail("%s gave a wrong answer", work->symbols[number]);
        }
    }
}

int main(void)
{
    static char names[OBJECT_COUNT][sizeof TINY_NAME];
    static const char *symbols[OBJECT_COUNT];
    static file_image objects[OBJECT_COUNT];

    file_image pattern = file_read(TINY_OBJECT);
    for (uint16_t number = 0; number < OBJECT_COUNT; number++) {
        snprintf(names[number], sizeof names[number], "tiny_%05d", number);
        symbols[number] = names[number];
        objects[number] = copy_pattern(pattern, names[number], number);
    }
    free(pattern.bytes);
    load_compare(&(load_work){objects, OBJECT_COUNT, symbols, OBJECT_COUNT, call_functions}, 5);
    return EXIT_SUCCESS;
}
