/* The public questions about linked functions and their DWARF. None needs anything installed. */
#include "base/report.h"
#include "debug/debug.h"
#include "image/opened.h"

typedef struct inliner_query {
    const char *name;
    roost_elf_inliner_visitor visitor;
    void *user;
} inliner_query;

typedef struct function_query {
    roost_elf_function_visitor visitor;
    void *user;
} function_query;

static roost_status require_debug(const roost_elf_linker *linker)
{
    return linker->options.debug
               ? ROOST_OK
               : roost_fail(ROOST_ERROR_STATE, "the linker was created without the option debug");
}

static void visit_inlinees(const function *item, debug_inliner_visitor visitor, void *user)
{
    const object *owner = item->home->owner;
    const function_source *source = &owner->debug->functions[function_token(item)];
    for (uint32_t index = 0; index < source->copy_count; index++) {
        const routine *inlinee = source->copies[index].inlinee;
        if (source->copies[index].is_listed) {
            visitor(user,
                    &(roost_elf_inliner){.object = owner->name,
                                         .function = source->subject->name,
                                         .symbol = item->name ? item->name : "",
                                         .method = function_method(item),
                                         .inlinee = inlinee->name,
                                         .inlinee_file = inlinee->file ? inlinee->file : "",
                                         .inlinee_method = inlinee->method,
                                         .inlinee_is_global = inlinee->is_global},
                    inlinee->plain_name);
        }
    }
}

void debug_visit_inliners(const link_round *first, debug_inliner_visitor visitor, void *user)
{
    for (const link_round *round = first; round; round = round->newer) {
        for (const object *input = round->objects; input; input = input->next) {
            for (uint32_t token = 0; input->debug && token < input->function_count; token++) {
                visit_inlinees(&input->functions[token], visitor, user);
            }
        }
    }
}

static void pass_on_inliner(void *user, const roost_elf_inliner *inliner, const char *plain_name)
{
    const inliner_query *query = user;
    if (debug_is_called(inliner->inlinee, plain_name, query->name)) {
        query->visitor(query->user, inliner);
    }
}

roost_status roost_elf_inliners(roost_elf_linker *linker, const char *name,
                                roost_elf_inliner_visitor visitor, void *user)
{
    if (linker->opened) {
        return opened_inliners(linker->opened, name, visitor, user);
    }
    TRY(require_debug(linker));
    debug_visit_inliners(linker->oldest, pass_on_inliner, &(inliner_query){name, visitor, user});
    return ROOST_OK;
}

static bool has_debug_member(const link_round *first, const archive *library)
{
    for (const link_round *round = first; round; round = round->newer) {
        for (const object *input = round->objects; input; input = input->next) {
            if (input->debug && input->member && input->member->library == library) {
                return true;
            }
        }
    }
    return false;
}

static bool has_any_debug(const link_round *round)
{
    const object *input = round->objects;
    while (input && !input->debug) {
        input = input->next;
    }
    return input;
}

const char *debug_find_lacking(const link_round *first)
{
    /* Whoever asks about an image cannot leave its libraries out. */
    const bool passes_archives = first && first->saving && has_any_debug(first);
    const archive *passed = NULL;
    for (const link_round *round = first; round; round = round->newer) {
        for (const object *input = round->objects; input; input = input->next) {
            const archive *library = input->member ? input->member->library : NULL;
            if (input->debug || input->function_count == 0 ||
                (library && (passes_archives || library == passed))) {
                continue;
            }
            if (!library || !has_debug_member(first, library)) {
                return library ? library->name : input->name;
            }
            passed = library;
        }
    }
    return NULL;
}

roost_status roost_elf_check_debug(roost_elf_linker *linker)
{
    if (linker->opened) {
        return opened_check_debug(linker->opened);
    }
    TRY(require_debug(linker));
    const char *file = debug_find_lacking(linker->oldest);
    return file ? FAIL(ROOST_ERROR_FORMAT, file, "no debug information; compile with -g")
                : ROOST_OK;
}

/* A local label may be all that a piece of a function has. AArch64's "$x" only marks code. */
static bool is_name_of(const symbol *label, const function *item)
{
    const bool is_only_name = !item->name && label->name[0] != '$';
    return label->type == STT_FUNC ||
           (label->type == STT_NOTYPE && (label->binding != STB_LOCAL || is_only_name));
}

static void visit_symbols(const object *input, debug_function_visitor visitor, void *user)
{
    for (uint32_t index = 1; index < input->symbol_count; index++) {
        const symbol *label = &input->symbols[index];
        if (label->kind != SYMBOL_IN_SECTION || label->home->owner != input ||
            label->home->discarded) {
            continue;
        }
        const function *item = section_function_at(label->home, label->value);
        if (item && is_name_of(label, item)) {
            visitor(user, input,
                    &(roost_elf_function){.object = input->name,
                                          .name = label->name,
                                          .address = symbol_address(label),
                                          .size = item->size});
        }
    }
}

void debug_visit_functions(const link_round *first, debug_function_visitor visitor, void *user)
{
    for (const link_round *round = first; round; round = round->newer) {
        for (const object *input = round->objects; input; input = input->next) {
            visit_symbols(input, visitor, user);
        }
    }
}

static void pass_on_function(void *user, const object *owner, const roost_elf_function *item)
{
    (void)owner;
    const function_query *query = user;
    query->visitor(query->user, item);
}

void roost_elf_functions(roost_elf_linker *linker, roost_elf_function_visitor visitor, void *user)
{
    if (linker->opened) {
        opened_functions(linker->opened, visitor, user);
    } else {
        debug_visit_functions(linker->oldest, pass_on_function, &(function_query){visitor, user});
    }
}
