/* `remembered` is a second table of globals, so a failed round is undone there as in the first.
 * Each member is in it under its object's position and its name, and a global one under its name
 * alone too. */
#include "reload/names.h"

#include "base/report.h"

#include <stdio.h>

static roost_elf_linker *linker_of(const build *owner)
{
    return owner->input->round->linker;
}

roost_status names_release(const build *old)
{
    global_table *globals = &linker_of(old)->globals;
    const object *input = old->input;
    for (uint32_t index = 1; index < input->symbol_count; index++) {
        const global *held = input->symbols[index].shared;
        if (!held || held->definer != input) {
            continue;
        }
        global *name = globals_intern(globals, held->name);
        if (!name) {
            return FAIL_MEMORY();
        }
        name->definition = NULL;
        name->definer = NULL;
    }
    for (const section_group *group = input->groups; group; group = group->next) {
        const section *first =
            group->members.size != 0 ? input->sections[load32(group->members.bytes)] : NULL;
        global *signature = globals_intern(globals, group->signature);
        if (!signature) {
            return FAIL_MEMORY();
        }
        signature->group_taken &= first && first->discarded;
    }
    return ROOST_OK;
}

static const build *successor_of(const link_round *round, const build *old)
{
    for (const object *input = round->objects; input; input = input->next) {
        if (input->build && input->build->previous == old) {
            return input->build;
        }
    }
    return NULL;
}

/* The build in the round whose predecessor defined a name, or NULL. */
static const build *dropper_of(const link_round *round, const global *name)
{
    const global *known = globals_find(&round->linker->remembered, name->name);
    return known && known->definer ? successor_of(round, known->definer->build) : NULL;
}

roost_status names_check_dropped(const link_round *round)
{
    for (const build *user = round->linker->builds; user; user = user->next) {
        const uint32_t count = successor_of(round, user) ? 0 : user->input->symbol_count;
        for (uint32_t index = 1; index < count; index++) {
            const global *name = user->input->symbols[index].shared;
            const build *dropper = name && !name->definition ? dropper_of(round, name) : NULL;
            if (dropper) {
                return FAIL(ROOST_ERROR_SYMBOL, dropper->input->name,
                            "undefined symbol '%s': it is no longer defined here, and %s uses it",
                            name->name, user->input->name);
            }
        }
    }
    return ROOST_OK;
}

static const char *private_name(const member *item)
{
    const size_t size = strlen(item->definition->name) + sizeof "4294967295 ";
    char *name = ARENA_NEW(&linker_of(item->owner)->memory, char, size);
    if (name) {
        (void)snprintf(name, size, "%u %s", item->owner->input->position, item->definition->name);
    }
    return name;
}

static const member *find_member(const member *item, const char *name)
{
    const global *known = globals_find(&linker_of(item->owner)->remembered, name);
    if (!known || !known->definer) {
        return NULL;
    }
    const member *found =
        &known->definer->build->members[known->definition - known->definer->symbols];
    return found->role == item->role ? found : NULL;
}

static roost_status recall_member(member *item)
{
    if (item->definition->shared) {
        item->earlier = find_member(item, item->definition->shared->name);
    }
    if (item->earlier || item->role == ROLE_VARIABLE || !item->owner->previous) {
        return ROOST_OK;
    }
    arena *memory = &linker_of(item->owner)->memory;
    const arena_mark mark = memory->top;
    const char *name = private_name(item);
    if (!name) {
        return FAIL_MEMORY();
    }
    item->earlier = find_member(item, name);
    arena_rewind(memory, mark);
    return ROOST_OK;
}

static bool is_boundary(const symbol *item)
{
    return item->shared && !item->shared->definition &&
           (starts_with(item->name, "__start_") || starts_with(item->name, "__stop_"));
}

roost_status names_recall(build *fresh)
{
    for (uint32_t index = 1; index < fresh->input->symbol_count; index++) {
        const symbol *item = &fresh->input->symbols[index];
        if (fresh->members[index].role != ROLE_NONE) {
            TRY(recall_member(&fresh->members[index]));
        } else if (fresh->previous && is_boundary(item)) {
            const global *known = globals_find(&linker_of(fresh)->remembered, item->name);
            item->shared->stand_in = known && !known->definer ? known->definition : NULL;
        }
    }
    return ROOST_OK;
}

static roost_status remember(global_table *table, const char *name, symbol *definition,
                             const object *definer)
{
    global *known = name ? globals_intern(table, name) : NULL;
    if (!known) {
        return FAIL_MEMORY();
    }
    known->definition = definition;
    known->definer = definer;
    return ROOST_OK;
}

roost_status names_record(const build *fresh)
{
    global_table *table = &linker_of(fresh)->remembered;
    for (uint32_t index = 1; index < fresh->input->symbol_count; index++) {
        const member *item = &fresh->members[index];
        symbol *named = &fresh->input->symbols[index];
        if (item->role == ROLE_FUNCTION || item->role == ROLE_CONSTANT) {
            TRY(remember(table, private_name(item), named, fresh->input));
        }
        if (named->shared && named->shared->definition == named) {
            TRY(remember(table, named->shared->name, named, fresh->input));
        } else if (is_boundary(named) && named->shared->stand_in &&
                   named->shared->stand_in->kind == SYMBOL_IN_SECTION) {
            TRY(remember(table, named->name, named->shared->stand_in, NULL));
        }
    }
    return ROOST_OK;
}
