/* roost inliners: lists the functions that hold an inlined copy of another. */
#include "commands.h"
#include "demangle.h"
#include "inspection.h"
#include "report.h"

#include <stdlib.h>
#include <string.h>

/* Rust ends a name with "::h" and 16 hexadecimal digits. */
#define RUST_HASH_LENGTH 19

typedef struct inliner_search {
    const char *wanted;
    char **found;
    size_t count;
} inliner_search;

static void add_inliner(void *user, const roost_elf_inliner *inliner)
{
    inliner_search *search = user;
    search->found = grow_or_report(search->found, search->count, sizeof *search->found);
    search->found[search->count++] = demangle(inliner->function);
}

/* Whether all that is left of a demangled name is what people leave out. */
static bool is_detail(const char *rest)
{
    return rest[0] == '\0' || rest[0] == '(' || rest[0] == '<' || rest[0] == '[' ||
           (strncmp(rest, "::h", 3) == 0 && strlen(rest) == RUST_HASH_LENGTH &&
            rest[3 + strspn(rest + 3, "0123456789abcdef")] == '\0');
}

/* The name of a template's instance starts with its result type. */
static bool is_spelled(const char *demangled, const char *wanted)
{
    const char *parameters = demangled + strcspn(demangled, "(");
    for (const char *at = strstr(demangled, wanted); at != NULL && at <= parameters;
         at = strstr(at + 1, wanted)) {
        if ((at == demangled || at[-1] == ' ') && is_detail(at + strlen(wanted))) {
            return true;
        }
    }
    return false;
}

static void add_if_spelled(void *user, const roost_elf_inliner *inliner)
{
    const inliner_search *search = user;
    char *demangled = demangle(inliner->inlinee);
    if (is_spelled(demangled, search->wanted)) {
        add_inliner(user, inliner);
    }
    free(demangled);
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void print_distinct(const inliner_search *search)
{
    if (search->count != 0) {
        qsort(search->found, search->count, sizeof *search->found, compare_names);
    }
    for (size_t index = 0; index < search->count; index++) {
        if (index == 0 || strcmp(search->found[index - 1], search->found[index]) != 0) {
            puts(search->found[index]);
        }
    }
    report_unless_written();
}

static roost_status search_in(void *user, const char *image, roost_elf_linker *linker)
{
    (void)image;
    inliner_search *search = user;
    const roost_status status = roost_elf_inliners(linker, search->wanted, add_inliner, search);
    return status == ROOST_OK && strpbrk(search->wanted, ":(<") != NULL
               ? roost_elf_inliners(linker, NULL, add_if_spelled, search)
               : status;
}

int command_inliners(const command_line *line)
{
    inliner_search search = {.wanted = line->inlinee};
    const bool is_complete = inspect_files(line, WITH_DWARF, search_in, &search);
    if (is_complete) {
        print_distinct(&search);
    }
    for (size_t index = 0; index < search.count; index++) {
        free(search.found[index]);
    }
    free(search.found);
    return is_complete ? EXIT_SUCCESS : EXIT_ERROR;
}
