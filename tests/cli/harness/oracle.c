/* The PCs come from llvm-nm, so nothing that is expected depends on Roost. */
#include "harness/oracle.h"

#include "support/generator.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_FUNCTIONS 4096

typedef struct listed_function {
    const char *name;
    uint64_t address;
    uint64_t size;
} listed_function;

typedef struct function_list {
    listed_function items[MOST_FUNCTIONS];
    size_t count;
} function_list;

char *oracle_run(const char *const *words, const char *input)
{
    const process_result result =
        process_run((process_request){.words = words, .input = input, .is_native = true});
    assert_string_equal(result.errors, "");
    assert_int_equal(result.status, 0);
    return (char *)result.output;
}

static void list_functions(const char *file, function_list *list)
{
    char *rest = oracle_run(WORDS("llvm-nm", "--format=posix", "--defined-only", file), NULL);
    list->count = 0;
    for (char *line = NULL; (line = strsep(&rest, "\n")) != NULL && *line != '\0';) {
        listed_function item = {.name = strsep(&line, " ")};
        const char kind = *strsep(&line, " ");
        item.address = strtoull(line, &line, 16);
        item.size = strtoull(line, NULL, 16);
        if (strchr("tTW", kind) != NULL && item.size != 0) {
            assert_true(list->count < MOST_FUNCTIONS);
            list->items[list->count++] = item;
        }
    }
}

/* Gives the object's functions the addresses that they have in the link, and sums their sizes. */
static uint64_t place_functions(function_list *functions, const function_list *linked)
{
    uint64_t total = 0;
    for (size_t index = 0; index < functions->count; index++) {
        listed_function *item = &functions->items[index];
        size_t matches = 0;
        for (size_t other = 0; other < linked->count; other++) {
            if (strcmp(linked->items[other].name, item->name) == 0) {
                item->address = linked->items[other].address;
                matches++;
            }
        }
        assert_int_equal(matches, 1);
        total += item->size;
    }
    return total;
}

/* Of the first answer, with its empty line. A sanitizer's strstr would read all the others too. */
static int answer_length(const char *text)
{
    int length = 0;
    while (text[length] != '\0' &&
           !(length >= 2 && text[length - 2] == '\n' && text[length - 1] == '\n')) {
        length++;
    }
    return length;
}

static void expect_same_answers(const char *places, const char *actual, const char *expected)
{
    while (*places != '\0') {
        const int length = answer_length(expected);
        assert_true(length > 0);
        if (answer_length(actual) != length || memcmp(actual, expected, (size_t)length) != 0) {
            fail_msg("at %.*s:\n%.*sinstead of\n%.*s", (int)strcspn(places, "\n"), places,
                     answer_length(actual), actual, length, expected);
        }
        actual += length;
        expected += length;
        places = (const char *)rawmemchr(places, '\n') + 1;
    }
    assert_string_equal(actual, "");
}

const char *oracle_expect_same_chains(const char *object, const char *linked, size_t count)
{
    static function_list functions;
    static function_list linked_functions;
    list_functions(object, &functions);
    list_functions(linked, &linked_functions);
    const uint64_t total = place_functions(&functions, &linked_functions);

    char *places = NULL;
    char *addresses = NULL;
    size_t sizes[2];
    FILE *place_stream = open_memstream(&places, &sizes[0]);
    FILE *address_stream = open_memstream(&addresses, &sizes[1]);
    generator random = {1};
    for (size_t index = 0; index < count; index++) {
        uint64_t offset = random_below(&random, total);
        const listed_function *item = functions.items;
        for (; offset >= item->size; item++) {
            offset -= item->size;
        }
        fprintf(place_stream, "%s+0x%" PRIx64 "\n", item->name, offset);
        fprintf(address_stream, "0x%" PRIx64 "\n", item->address + offset);
    }
    fclose(place_stream);
    fclose(address_stream);

    const process_result result =
        process_run((process_request){.words = WORDS(ROOST, "symbolize", object), .input = places});
    assert_string_equal(result.errors, "");
    assert_int_equal(result.status, 0);
    expect_same_answers(places, result.output,
                        oracle_run(WORDS("llvm-symbolizer", "--exe", linked), addresses));
    free(places);
    free(addresses);
    return result.output;
}
