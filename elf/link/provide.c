/* The linker's own symbols, the shims, and the host. */
#include "link/provide.h"

#include "base/report.h"
#include "image/saving.h"
#include "link/synthetic.h"
#include "run/shims.h"

#include <dlfcn.h>

#define LONGEST_VERSIONED_NAME 1023

uintptr_t default_host(void *user, const char *name)
{
    (void)user;
    const char *version = strchr(name, '@');
    if (!version) {
        return (uintptr_t)dlsym(RTLD_DEFAULT, name);
    }
    char plain[LONGEST_VERSIONED_NAME + 1];
    const size_t length = (size_t)(version - name);
    if (length > LONGEST_VERSIONED_NAME) {
        return 0;
    }
    memcpy(plain, name, length);
    plain[length] = '\0';
    return (uintptr_t)dlvsym(RTLD_DEFAULT, plain, version + 1);
}

static roost_status provide_place(link_round *round, global *name, section *home, uint64_t offset)
{
    return symbol_create(
        round,
        (symbol){.name = name->name, .home = home, .value = offset, .kind = SYMBOL_IN_SECTION},
        &name->stand_in);
}

/* Joins the round's sections of this name in a ring, so that they are laid out in one run and
 * installed together. Gives its ends, or NULL. */
static roost_status join_sections(link_round *round, const char *name, section **first,
                                  section **last)
{
    bool mixed = false;
    for (section *part = round->sections; part; part = part->next) {
        if (part->owner == &round->own || section_is_thread_local(part) ||
            strcmp(part->name, name) != 0) {
            continue;
        }
        if (!*first) {
            *first = *last = part;
        }
        if ((part->kind == SECTION_CODE) != ((*first)->kind == SECTION_CODE)) {
            return FAIL(ROOST_ERROR_UNSUPPORTED, part->owner->name,
                        "section %s holds code in one file and data in another", name);
        }
        mixed |= part->kind != (*first)->kind;
        (*last)->companion = part;
        part->companion = *first;
        *last = part;
    }
    for (section *part = *first; mixed; part = part->companion) {
        part->kind = SECTION_DATA;
        round->kinds |= 1U << SECTION_DATA;
        mixed = part != *last;
    }
    return ROOST_OK;
}

static roost_status provide_boundary(link_round *round, global *name)
{
    const bool is_start = starts_with(name->name, "__start_");
    if (!is_start && !starts_with(name->name, "__stop_")) {
        return ROOST_OK;
    }
    section *first = NULL;
    section *last = NULL;
    TRY(join_sections(round, name->name + strlen(is_start ? "__start_" : "__stop_"), &first,
                      &last));
    if (!first) {
        return ROOST_OK;
    }
    return is_start ? provide_place(round, name, first, 0)
                    : provide_place(round, name, last, last->size);
}

/* If the runtime has no `deoptimise`, the name is left to the host. */
static roost_status provide_deoptimiser(link_round *round, global *name)
{
    if (!roost_runtime_deoptimises(round->linker->runtime)) {
        return ROOST_OK;
    }
    if (round->saving) {
        name->stand_in = &round->saving->own[OWN_DEOPTIMISER].stand_in;
        return ROOST_OK;
    }
    uintptr_t address = 0;
    TRY(roost_deoptimiser(round->linker->runtime, &address));
    return host_symbol_create(round, name->name, address, &name->stand_in);
}

static roost_status provide_shim(link_round *round, global *name, const shim *replacement)
{
    symbol *body = NULL;
    TRY(round->saving
            ? import_create(round, IMPORT_SHIM, name->name, &body)
            : host_symbol_create(round, name->name, (uintptr_t)replacement->function, &body));
    if (replacement->linker_argument == THUNK_NO_ARGUMENT) {
        name->stand_in = body;
        return ROOST_OK;
    }
    return thunk_create(round, body, replacement->linker_argument, &name->stand_in);
}

static roost_status provide_own(link_round *round, global *name)
{
    if (strcmp(name->name, "_GLOBAL_OFFSET_TABLE_") == 0 ||
        strcmp(name->name, "__dso_handle") == 0) {
        return provide_place(round, name, &round->table, 0);
    }
    if (strcmp(name->name, round->block_start.name) == 0) {
        name->stand_in = &round->block_start;
        return ROOST_OK;
    }
    if (strcmp(name->name, "__llvm_deoptimize") == 0) {
        return provide_deoptimiser(round, name);
    }
    const shim *replacement = shim_find(name->name);
    return replacement ? provide_shim(round, name, replacement) : provide_boundary(round, name);
}

static roost_status provide_from_host(link_round *round, global *name, bool is_thread_local)
{
    const roost_elf_options *options = &round->linker->options;
    const uintptr_t address =
        name->hidden || round->saving ? 0 : options->host(options->user, name->name);
    if (round->saving && !name->hidden) {
        TRY(import_create(round, is_thread_local ? IMPORT_WEAK_THREAD : IMPORT_WEAK, name->name,
                          &name->stand_in));
    } else {
        TRY(symbol_create(round,
                          (symbol){.name = name->name,
                                   .value = is_thread_local ? 0 : address,
                                   .kind = address != 0 ? SYMBOL_HOST : SYMBOL_UNDEFINED},
                          &name->stand_in));
    }
    return is_thread_local
               ? thread_block_for_host(round, name->name, address == 0, &name->stand_in->block)
               : ROOST_OK;
}

roost_status provide_symbol(link_round *round, global *name, bool is_thread_local)
{
    TRY(provide_own(round, name));
    return name->stand_in ? ROOST_OK : provide_from_host(round, name, is_thread_local);
}
