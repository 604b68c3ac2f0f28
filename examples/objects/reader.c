/* Reads S-expressions into nodes, and reports errors in a program's text. */
#include "objects.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define MAX_NESTING 100
#define MAX_MESSAGE 1024

struct reader {
    const struct module *module;
    const char *next;
    unsigned line;
    unsigned count; /* of nodes */
};

jmp_buf *on_reject;

void reject(const struct node *node, const char *format, ...)
{
    if (on_reject != NULL) {
        longjmp(*on_reject, 1);
    }
    char message[MAX_MESSAGE];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof(message), format, values);
    va_end(values);
    die("%s.ob:%u: %s", node->module->name, node->line, message);
}

const struct node *node_at(const struct node *list, size_t index)
{
    const struct node *node = list->first;
    for (; node != NULL && index > 0; index--) {
        node = node->next;
    }
    return node;
}

/* The node with this number, in `first` or after it. */
const struct node *node_find(const struct node *first, size_t number)
{
    const struct node *node = first;
    while (node->next != NULL && node->next->number <= number) {
        node = node->next;
    }
    if (node->number == number) {
        return node;
    }
    bool in_member = node->member != NULL && node->member->number <= number;
    return node_find(node->is_list ? node->first
                     : in_member   ? node->member
                                   : node->argument,
                     number);
}

/* The word of a node that must be nothing more. */
const char *node_word(const struct node *node)
{
    if (node->word[0] == '\0' || node->argument != NULL || node->member != NULL) {
        reject(node, "expected a plain name");
    }
    return node->word;
}

/* Whether this is a list that starts with `head`. If so, it must have the right length. */
bool node_is(const struct node *node, const char *head, size_t least, size_t most)
{
    if (node->first == NULL || node->first->member != NULL ||
        strcmp(node->first->word, head) != 0) {
        return false;
    }
    if (node->count - 1 < least || node->count - 1 > most) {
        reject(node, "too %s operands for %s", node->count - 1 < least ? "few" : "many", head);
    }
    return true;
}

static bool accept(struct reader *reader, char character)
{
    return *reader->next == character && *reader->next++ == character;
}

static const char *take(struct reader *reader, size_t length)
{
    reader->next += length;
    return permanent_text("%.*s", (int)length, reader->next - length);
}

static void skip_space(struct reader *reader)
{
    while (*reader->next == ';' || isspace((unsigned char)*reader->next)) {
        reader->line += *reader->next == '\n';
        reader->next += *reader->next == ';' ? strcspn(reader->next, "\n") : 1;
    }
}

static struct node *start_node(struct reader *reader, unsigned nesting)
{
    struct node *node = permanent(sizeof(*node));
    *node = (struct node){.module = reader->module, .line = reader->line, .word = ""};
    node->number = reader->count++;
    if (nesting > MAX_NESTING) {
        reject(node, "this is nested too deeply");
    }
    return node;
}

static struct node *read_name(struct reader *reader, unsigned nesting, bool is_first)
{
    struct node *node = start_node(reader, nesting);
    node->word = take(reader, *reader->next == '<' ? 1 : strcspn(reader->next, " \t\r\n();\".<>"));
    if (node->word[0] == '\0' && !(is_first && *reader->next == '.')) {
        reject(node, "expected a name");
    }
    if (accept(reader, '<')) {
        node->argument = read_name(reader, nesting + 1, false);
        if (!accept(reader, '>')) {
            reject(node, "this < is never closed");
        }
    }
    if (is_first && accept(reader, '.')) {
        node->member = read_name(reader, nesting + 1, false);
    }
    return node;
}

static struct node *read_atom(struct reader *reader, unsigned nesting)
{
    if (accept(reader, '"')) {
        struct node *node = start_node(reader, nesting);
        const char *text = take(reader, strcspn(reader->next, "\"\n"));
        if (!accept(reader, '"')) {
            reject(node, "this string is never closed");
        }
        node->literal = heap_literal(string_type, text, strlen(text) + 1);
        return node;
    }
    struct node *node = read_name(reader, nesting, true);
    if (isdigit((unsigned char)node->word[node->word[0] == '-'])) {
        char *end = NULL;
        errno = 0;
        int64_t number = strtoll(node->word, &end, 10);
        if (*end != '\0' || errno != 0 || node->argument != NULL || node->member != NULL) {
            reject(node, "this is not a 64-bit integer");
        }
        node->literal = heap_literal(int_type, &number, sizeof(number));
        node->word = "";
    }
    return node;
}

static struct node *read_list(struct reader *reader, unsigned nesting, char closer)
{
    struct node *list = start_node(reader, nesting);
    list->is_list = true;
    const struct node **link = &list->first;
    for (skip_space(reader); !accept(reader, closer); skip_space(reader)) {
        if (*reader->next == '\0') {
            reject(list, "this ( is never closed");
        }
        if (*reader->next == ')') {
            reject(start_node(reader, nesting), "this ) closes nothing");
        }
        struct node *node =
            accept(reader, '(') ? read_list(reader, nesting + 1, ')') : read_atom(reader, nesting);
        *link = node;
        link = &node->next;
        list->count++;
    }
    return list;
}

/* Gives the first form of a module's text. */
const struct node *read_forms(const struct module *module, const char *text)
{
    return read_list(&(struct reader){module, text, 1, 0}, 0, '\0')->first;
}
