/* The public questions about linked functions and their DWARF. None needs anything installed. */
#include "base/report.h"
#include "debug/debug.h"

static roost_status require_debug(const roost_elf_linker *linker)
{
    return linker->options.debug
               ? ROOST_OK
               : roost_fail(ROOST_ERROR_STATE, "the linker was created without the option debug");
}

static bool is_called(const routine *inlinee, const char *name)
{
    return !name || strcmp(inlinee->name, name) == 0 || strcmp(inlinee->plain_name, name) == 0;
}

static void visit_inlinees(const function *item, const char *name,
                           roost_elf_inliner_visitor visitor, void *user)
{
    const object *owner = item->home->owner;
    const function_source *source = &owner->debug->functions[function_token(item)];
    for (uint32_t index = 0; index < source->copy_count; index++) {
        const routine *inlinee = source->copies[index].inlinee;
        if (source->copies[index].is_listed && is_called(inlinee, name)) {
            visitor(user, &(roost_elf_inliner){.object = owner->name,
                                               .function = source->subject->name,
                                               .symbol = item->name ? item->name : "",
                                               .method = function_method(item),
                                               .inlinee = inlinee->name,
                                               .inlinee_file = inlinee->file ? inlinee->file : "",
                                               .inlinee_method = inlinee->method,
                                               .inlinee_is_global = inlinee->is_global});
        }
    }
}

roost_status roost_elf_inliners(roost_elf_linker *linker, const char *name,
                                roost_elf_inliner_visitor visitor, void *user)
{
    TRY(require_debug(linker));
    for (const link_round *round = linker->oldest; round; round = round->newer) {
        for (const object *input = round->objects; input; input = input->next) {
            for (uint32_t token = 0; input->debug && token < input->function_count; token++) {
                visit_inlinees(&input->functions[token], name, visitor, user);
            }
        }
    }
    return ROOST_OK;
}

static bool has_debug_member(const roost_elf_linker *linker, const archive *library)
{
    for (const link_round *round = linker->oldest; round; round = round->newer) {
        for (const object *input = round->objects; input; input = input->next) {
            if (input->debug && input->member && input->member->library == library) {
                return true;
            }
        }
    }
    return false;
}

roost_status roost_elf_check_debug(roost_elf_linker *linker)
{
    TRY(require_debug(linker));
    const archive *passed = NULL;
    for (const link_round *round = linker->oldest; round; round = round->newer) {
        for (const object *input = round->objects; input; input = input->next) {
            const archive *library = input->member ? input->member->library : NULL;
            if (input->debug || input->function_count == 0 || (library && library == passed)) {
                continue;
            }
            if (!library || !has_debug_member(linker, library)) {
                return FAIL(ROOST_ERROR_FORMAT, library ? library->name : input->name,
                            "no debug information; compile with -g");
            }
            passed = library;
        }
    }
    return ROOST_OK;
}

/* A local label may be all that a piece of a function has. AArch64's "$x" only marks code. */
static bool is_name_of(const symbol *label, const function *item)
{
    const bool is_only_name = !item->name && label->name[0] != '$';
    return label->type == STT_FUNC ||
           (label->type == STT_NOTYPE && (label->binding != STB_LOCAL || is_only_name));
}

static void visit_symbols(const object *input, roost_elf_function_visitor visitor, void *user)
{
    for (uint32_t index = 1; index < input->symbol_count; index++) {
        const symbol *label = &input->symbols[index];
        if (label->kind != SYMBOL_IN_SECTION || label->home->owner != input ||
            label->home->discarded) {
            continue;
        }
        const function *item = section_function_at(label->home, label->value);
        if (item && is_name_of(label, item)) {
            visitor(user, &(roost_elf_function){.object = input->name,
                                                .name = label->name,
                                                .address = symbol_address(label),
                                                .size = item->size});
        }
    }
}

void roost_elf_functions(roost_elf_linker *linker, roost_elf_function_visitor visitor, void *user)
{
    for (const link_round *round = linker->oldest; round; round = round->newer) {
        for (const object *input = round->objects; input; input = input->next) {
            visit_symbols(input, visitor, user);
        }
    }
}
