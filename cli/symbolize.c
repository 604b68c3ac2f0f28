/* roost symbolize: answers each place on standard input with its chain of inlined functions.
 *
 * A line that cannot be answered is reported and gets a chain of question marks, so that the other
 * answers keep their places. Each answer is flushed, for a caller that waits for it. */
#include "arch/arch.h"
#include "commands.h"
#include "demangle.h"
#include "inspection.h"
#include "place.h"
#include "report.h"

#include <roost/domain.h>
#include <roost/lookup.h>
#include <roost/origin.h>

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define UNKNOWN "??"

/* A function can be asked for by each of its symbols, mangled or not. */
typedef struct spelling {
    char *text;
    roost_elf_function function;
} spelling;

typedef struct symbolizer {
    const char *file;
    roost_reader reader;
    spelling *spellings; /* in order of text and address */
    size_t count;
    size_t line_number;
    bool has_failed;
} symbolizer;

static void add_spelling(symbolizer *state, char *text, const roost_elf_function *function)
{
    state->spellings = grow_or_report(state->spellings, state->count, sizeof(spelling));
    state->spellings[state->count].text = text;
    state->spellings[state->count++].function = *function;
}

static void add_function(void *user, const roost_elf_function *function)
{
    char *demangled = demangle(function->name);
    if (strcmp(demangled, function->name) != 0) {
        const size_t size = strlen(function->name) + 1;
        add_spelling(user, memcpy(allocate_or_report(size, 1), function->name, size), function);
    }
    add_spelling(user, demangled, function);
}

static int compare_spellings(const void *left_item, const void *right_item)
{
    const spelling *left = left_item;
    const spelling *right = right_item;
    const int order = strcmp(left->text, right->text);
    return order != 0 ? order
                      : (left->function.address > right->function.address) -
                            (left->function.address < right->function.address);
}

static size_t count_spellings_before(const symbolizer *state, const char *text)
{
    size_t low = 0;
    for (size_t high = state->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (strcmp(state->spellings[middle].text, text) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Gives the one function of this name, or reports why there is none. */
static const roost_elf_function *find_function(const symbolizer *state, const char *text)
{
    const roost_elf_function *found = NULL;
    for (size_t index = count_spellings_before(state, text);
         index < state->count && strcmp(state->spellings[index].text, text) == 0; index++) {
        const roost_elf_function *next = &state->spellings[index].function;
        if (found != NULL && found->address != next->address) {
            report_problem("line %zu: '%s' is ambiguous: it is %s in %s, and %s in %s",
                           state->line_number, text, found->name, found->object, next->name,
                           next->object);
            return NULL;
        }
        found = next;
    }
    if (found == NULL) {
        report_problem("line %zu: %s has no function '%s'", state->line_number, state->file, text);
    }
    return found;
}

/* Gives the function that holds a place, or reports why there is none. */
static const roost_elf_function *find_place(const symbolizer *state, typed_place place)
{
    if (place.fault != NULL) {
        report_problem("line %zu: %s", state->line_number, place.fault);
        return NULL;
    }
    const roost_elf_function *function = find_function(state, place.function);
    if (function != NULL && place.offset >= function->size) {
        report_problem("line %zu: offset %#" PRIx64
                       " is past the end of '%s', which has %#zx bytes",
                       state->line_number, place.offset, place.function, function->size);
        return NULL;
    }
    return function;
}

static void print_frame(const char *name, roost_origin origin)
{
    char *demangled = demangle(name[0] != '\0' ? name : UNKNOWN);
    printf("%s\n%s:%" PRIu32 ":%" PRIu32 "\n", demangled,
           origin.file != NULL ? origin.file : UNKNOWN, origin.line, origin.column);
    free(demangled);
}

/* The record of a piece that has only a local label is nameless. */
static void print_chain(const symbolizer *state, const roost_elf_function *function,
                        uint64_t offset)
{
    const uintptr_t pc = function->address + offset;
    const roost_code *code = roost_lookup(&state->reader, pc);
    if (code == NULL) {
        report_error("%s: the record of '%s' is damaged", state->file, function->name);
    }
    roost_source_frame frame;
    roost_code_source_frame(code, pc, &frame);
    do {
        const bool has_only_label = frame.origin.inlining == 0 && frame.name[0] == '\0';
        print_frame(has_only_label ? function->name : frame.name, frame.origin);
    } while (roost_source_frame_outer(&frame));
}

/* Returns whether the place exists. */
static bool answer(const symbolizer *state, typed_place place)
{
    const roost_elf_function *function = find_place(state, place);
    if (function != NULL) {
        print_chain(state, function, place.offset);
    } else {
        print_frame(UNKNOWN, (roost_origin){0});
    }
    putchar('\n');
    report_unless_written();
    return function != NULL;
}

static void answer_all(symbolizer *state)
{
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length = 0; (length = getline(&line, &capacity, stdin)) >= 0;) {
        state->line_number++;
        const typed_place place = place_parse(line, (size_t)length);
        if (place.function != NULL || place.fault != NULL) {
            state->has_failed |= !answer(state, place);
        }
    }
    if (!feof(stdin)) {
        report_error("cannot read standard input: %s", strerror(errno));
    }
    free(line);
}

static roost_status symbolize_in(void *user, const char *image, roost_elf_linker *linker)
{
    const char *architecture =
        image != NULL ? roost_image_describe(roost_elf_image(linker))->architecture : arch_name;
    if (strcmp(architecture, arch_name) != 0) {
        return roost_fail(ROOST_ERROR_ARCHITECTURE, "its code can be read only on %s",
                          architecture);
    }
    symbolizer *state = user;
    roost_elf_functions(linker, add_function, state);
    if (state->count != 0) {
        qsort(state->spellings, state->count, sizeof(spelling), compare_spellings);
    }
    roost_read_begin(roost_domain_runtime(roost_elf_domain(linker)), &state->reader);
    answer_all(state);
    roost_read_end(&state->reader);
    for (size_t index = 0; index < state->count; index++) {
        free(state->spellings[index].text);
    }
    free(state->spellings);
    return ROOST_OK;
}

int command_symbolize(const command_line *line)
{
    symbolizer state = {.file = line->files.words[0]};
    const bool is_open = inspect_files(line, WITH_DWARF, symbolize_in, &state);
    return is_open && !state.has_failed ? EXIT_SUCCESS : EXIT_ERROR;
}
