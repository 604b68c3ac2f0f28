/* Duktape's inline chains against llvm-symbolizer, and its inliners against llvm-dwarfdump. */
#include "harness/expect.h"
#include "harness/oracle.h"

#include <roost/elf.h>
#include <roost/roost.h>

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define PC_COUNT 10000
#define MOST_PAIRS 65536

static char *const variants[] = {DUKTAPE_DEBUG_VARIANTS};

typedef struct pair {
    const char *inlinee;
    const char *inliner;
    roost_method inlinee_method; /* these two are only in Roost's */
    roost_method inliner_method;
} pair;

typedef struct pair_set {
    pair items[MOST_PAIRS];
    size_t count;
} pair_set;

static const char *object_of(void **state)
{
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.o", DUKTAPE_OBJECTS, (const char *)*state);
    return path;
}

static void chains_agree_with_llvm_symbolizer(void **state)
{
    char linked[PATH_MAX];
    snprintf(linked, sizeof linked, "duktape-%s", (const char *)*state);
    size_t lines = 0;
    for (const char *at = oracle_expect_same_chains(object_of(state), linked, PC_COUNT);
         *at != '\0'; at++) {
        lines += *at == '\n';
    }
    assert_true(lines > 3 * PC_COUNT + PC_COUNT / 2); /* without inlining there are three each */
}

static void add_pair(pair_set *set, pair added)
{
    assert_true(set->count < MOST_PAIRS);
    set->items[set->count++] = added;
}

static int compare_pairs(const void *left_item, const void *right_item)
{
    const pair *left = left_item;
    const pair *right = right_item;
    const int order = strcmp(left->inlinee, right->inlinee);
    return order != 0 ? order : strcmp(left->inliner, right->inliner);
}

static void sort_distinct(pair_set *set)
{
    qsort(set->items, set->count, sizeof(pair), compare_pairs);
    size_t kept = 0;
    for (size_t index = 0; index < set->count; index++) {
        if (kept == 0 || compare_pairs(&set->items[kept - 1], &set->items[index]) != 0) {
            set->items[kept++] = set->items[index];
        }
    }
    set->count = kept;
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static const char *take_quoted(char *line)
{
    strsep(&line, "\"");
    assert_non_null(line);
    return strsep(&line, "\"");
}

/* An entry is a line with its offset and tag, then a line for each attribute. C's functions do not
 * nest, so an inlined subroutine belongs to the last subprogram. */
static void read_dwarf(const char *object, pair_set *set)
{
    char *text = oracle_run(WORDS("llvm-dwarfdump", "--debug-info", object), NULL);
    const char *text_end = text + strlen(text);
    const char *subprogram = "";
    const char *tag = "";
    set->count = 0;
    for (char *end = NULL; (end = memchr(text, '\n', (size_t)(text_end - text))) != NULL;
         text = end + 1) {
        *end = '\0';
        const char *word = strstr(text, "DW_");
        if (word == NULL) {
            continue;
        }
        const bool is_name =
            starts_with(word, "DW_AT_name\t") || starts_with(word, "DW_AT_abstract_origin\t");
        if (starts_with(word, "DW_TAG_")) {
            tag = word;
        } else if (is_name && strcmp(tag, "DW_TAG_subprogram") == 0) {
            subprogram = take_quoted(text);
        } else if (is_name && strcmp(tag, "DW_TAG_inlined_subroutine") == 0) {
            add_pair(set, (pair){.inlinee = take_quoted(text), .inliner = subprogram});
        }
    }
    sort_distinct(set);
    assert_true(set->count > 1000);
}

static void add_inliner(void *user, const roost_elf_inliner *inliner)
{
    add_pair(user,
             (pair){inliner->inlinee, inliner->function, inliner->inlinee_method, inliner->method});
}

/* How many pairs from `first` on have its inlinee. */
static size_t count_run(const pair_set *set, size_t first)
{
    size_t end = first;
    while (end < set->count && strcmp(set->items[end].inlinee, set->items[first].inlinee) == 0) {
        end++;
    }
    return end - first;
}

static bool is_cold_part(const roost_reader *reader, roost_method method)
{
    const roost_code *code = roost_lookup_next(reader, NULL);
    while (code != NULL && roost_code_method(code).token != method.token) {
        code = roost_lookup_next(reader, code);
    }
    return code != NULL && strstr(roost_code_name(code), ".cold") != NULL;
}

/* The runtime knows cold parts as methods of their own, and must have nothing else besides. */
static void expect_recorded(roost_runtime *runtime, const pair *pairs, size_t count)
{
    static roost_method inliners[MOST_PAIRS];
    roost_inliners_answer answer;
    assert_int_equal(
        roost_inliners_find(runtime, pairs->inlinee_method, inliners, MOST_PAIRS, &answer),
        ROOST_OK);
    roost_reader reader;
    roost_read_begin(runtime, &reader);
    size_t matches = 0;
    for (size_t found = 0; found < answer.count; found++) {
        size_t index = 0;
        while (index < count && pairs[index].inliner_method.token != inliners[found].token) {
            index++;
        }
        assert_true(index < count || is_cold_part(&reader, inliners[found]));
        matches += index < count;
    }
    roost_read_end(&reader);
    assert_int_equal(matches, count);
}

static void expect_library_to_give(const char *object, const pair_set *expected)
{
    static pair_set actual;
    actual.count = 0;
    roost_runtime *runtime = NULL;
    roost_elf_linker *linker = NULL;
    if (roost_runtime_create(NULL, &runtime) ||
        roost_elf_create(roost_runtime_root(runtime),
                         ROOST_OPTIONS(roost_elf_options, .inspect = true, .debug = true),
                         &linker) ||
        roost_elf_add_file(linker, object, 0) || roost_elf_link(linker) ||
        roost_elf_inliners(linker, NULL, add_inliner, &actual)) {
        fail_msg("%s", roost_error_message());
    }
    qsort(actual.items, actual.count, sizeof(pair), compare_pairs);
    for (size_t first = 0; first < actual.count; first += count_run(&actual, first)) {
        expect_recorded(runtime, &actual.items[first], count_run(&actual, first));
    }
    sort_distinct(&actual);
    for (size_t index = 0; index < actual.count && index < expected->count; index++) {
        assert_string_equal(actual.items[index].inlinee, expected->items[index].inlinee);
        assert_string_equal(actual.items[index].inliner, expected->items[index].inliner);
    }
    assert_int_equal(actual.count, expected->count);
    roost_elf_destroy(linker);
    roost_runtime_destroy(runtime);
}

static void expect_command_to_give_largest(const char *object, const pair_set *expected)
{
    size_t largest = 0;
    for (size_t first = 0; first < expected->count; first += count_run(expected, first)) {
        largest = count_run(expected, first) > count_run(expected, largest) ? first : largest;
    }
    char *lines = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&lines, &size);
    for (size_t index = 0; index < count_run(expected, largest); index++) {
        fprintf(stream, "%s\n", expected->items[largest + index].inliner);
    }
    fclose(stream);
    expect_output(RUN(ROOST, "inliners", expected->items[largest].inlinee, object), lines);
    free(lines);
}

static void the_inliners_of_every_function_agree_with_llvm_dwarfdump(void **state)
{
    static pair_set expected;
    read_dwarf(object_of(state), &expected);
    expect_library_to_give(object_of(state), &expected);
    expect_command_to_give_largest(object_of(state), &expected);
}

int main(void)
{
    int failures = 0;
    for (size_t index = 0; index < COUNT_OF(variants); index++) {
        const struct CMUnitTest tests[] = {
            cmocka_unit_test_prestate(chains_agree_with_llvm_symbolizer, variants[index]),
            cmocka_unit_test_prestate(the_inliners_of_every_function_agree_with_llvm_dwarfdump,
                                      variants[index]),
        };
        printf("%s\n", variants[index]);
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    }
    return failures != 0;
}
