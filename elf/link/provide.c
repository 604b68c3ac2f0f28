/* The linker's own symbols, the shims, and the host. */
#include "link/provide.h"

#include "base/report.h"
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
    symbol found = {.name = name->name, .kind = SYMBOL_HOST};
    const roost_status status = roost_deoptimiser(round->linker->runtime, &found.value);
    if (status != ROOST_OK) {
        return status == ROOST_ERROR_STATE ? ROOST_OK : status;
    }
    return symbol_create(round, found, &name->stand_in);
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
    if (!replacement) {
        return provide_boundary(round, name);
    }
    const uintptr_t address = (uintptr_t)replacement->function;
    if (replacement->linker_argument == THUNK_NO_ARGUMENT) {
        return symbol_create(round,
                             (symbol){.name = name->name, .value = address, .kind = SYMBOL_HOST},
                             &name->stand_in);
    }
    return thunk_create(round, name->name, address, replacement->linker_argument, &name->stand_in);
}

static roost_status provide_from_host(link_round *round, global *name, bool is_thread_local)
{
    roost_elf_linker *linker = round->linker;
    const uintptr_t address =
        name->hidden ? 0 : linker->options.host(linker->options.user, name->name);
    symbol found = {.name = name->name, .kind = address != 0 ? SYMBOL_HOST : SYMBOL_UNDEFINED};
    if (is_thread_local) {
        found.block = ARENA_NEW(&linker->memory, thread_block, 1);
        if (!found.block) {
            return FAIL_MEMORY();
        }
        *found.block = (thread_block){.host_name = name->name, .is_absent = address == 0};
        TRY(thread_block_start(round, found.block));
    } else {
        found.value = address;
    }
    return symbol_create(round, found, &name->stand_in);
}

roost_status provide_symbol(link_round *round, global *name, bool is_thread_local)
{
    TRY(provide_own(round, name));
    return name->stand_in ? ROOST_OK : provide_from_host(round, name, is_thread_local);
}
