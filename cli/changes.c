/* Gathers the changes of a reload into a line for each object and one for each old copy, and prints
 * them all at once, when the new code is running. */
#include "changes.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct change_list {
    roost_elf_change *items;
    size_t count;
    size_t capacity;
} change_list;

static void write_errors(const char *text, size_t size)
{
    for (ssize_t count = 0; size != 0; text += count, size -= (size_t)count) {
        count = write(STDERR_FILENO, text, size);
        if (count < 0) {
            return;
        }
    }
}

void changes_say(const char *format, ...)
{
    char line[2048] = "roost: ";
    const size_t start = strlen(line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + start, sizeof line - start, format, arguments);
    va_end(arguments);
    const size_t length = strlen(line);
    line[length] = '\n';
    write_errors(line, length + 1);
}

/* A system header is not what the programmer has edited. */
static bool is_noise(const roost_elf_change *change)
{
    return change->kind == ROOST_ELF_DOUBTFUL_COPY &&
           strncmp(change->inlinee_file, "/usr/", strlen("/usr/")) == 0;
}

static void collect(void *user, const roost_elf_change *change)
{
    change_list *list = user;
    if (list->count == list->capacity) {
        const size_t capacity = 2 * list->capacity + 16;
        roost_elf_change *items = realloc(list->items, capacity * sizeof *items);
        if (items == NULL) {
            return;
        }
        *list = (change_list){items, list->count, capacity};
    }
    if (!is_noise(change)) {
        list->items[list->count++] = *change;
    }
}

static int compare_changes(const void *left_item, const void *right_item)
{
    const roost_elf_change *left = left_item;
    const roost_elf_change *right = right_item;
    int order = (left->inlinee != NULL) - (right->inlinee != NULL);
    order = order != 0 ? order : strcmp(left->object, right->object);
    order = order != 0 ? order : (int)left->kind - (int)right->kind;
    order = order != 0 || left->inlinee == NULL ? order : strcmp(left->inlinee, right->inlinee);
    return order != 0 ? order : strcmp(left->name, right->name);
}

static bool shares_line(const roost_elf_change *left, const roost_elf_change *right)
{
    return left->kind == right->kind && strcmp(left->object, right->object) == 0 &&
           (left->inlinee == NULL || strcmp(left->inlinee, right->inlinee) == 0);
}

static void start_line(FILE *text, const roost_elf_change *change)
{
    fprintf(text, "roost: %s: ", change->object);
    if (change->inlinee != NULL) {
        fprintf(text, "an old inlined copy of %s %s in ", change->inlinee,
                change->kind == ROOST_ELF_OLD_COPY ? "is still" : "may still be");
    } else {
        fputs(change->kind == ROOST_ELF_REPLACED ? "replaced " : "added ", text);
    }
    fputs(change->name, text);
}

static bool has_changed(const change_list *list, const char *object)
{
    for (size_t index = 0; index < list->count; index++) {
        if (list->items[index].inlinee == NULL && strcmp(list->items[index].object, object) == 0) {
            return true;
        }
    }
    return false;
}

static void print_changes(FILE *text, const change_list *list)
{
    for (size_t index = 0; index < list->count; index++) {
        const roost_elf_change *change = &list->items[index];
        if (index == 0 || !shares_line(change - 1, change)) {
            start_line(text, change);
        } else if (compare_changes(change - 1, change) != 0) {
            fprintf(text, ", %s", change->name);
        }
        if (index + 1 == list->count || !shares_line(change, change + 1)) {
            fputc('\n', text);
        }
    }
}

static void print_report(const change_list *list, const roost_elf_build *builds, size_t count)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *text = open_memstream(&bytes, &size);
    if (text == NULL) {
        return;
    }
    for (size_t index = 0; index < count; index++) {
        fprintf(text, "roost: %s: reloaded%s\n", builds[index].name,
                has_changed(list, builds[index].name) ? "" : ", and nothing changed");
    }
    print_changes(text, list);
    if (fclose(text) == 0) {
        write_errors(bytes, size);
    }
    free(bytes);
}

roost_status changes_reload(roost_elf_linker *linker, const roost_elf_build *builds, size_t count)
{
    change_list list = {0};
    const roost_status status = roost_elf_reload(linker, builds, count, collect, &list);
    if (status == ROOST_OK) {
        if (list.count != 0) {
            qsort(list.items, list.count, sizeof *list.items, compare_changes);
        }
        print_report(&list, builds, count);
    }
    free(list.items);
    return status;
}
