/* roost_elf_reload: reads the new builds into a round, links it and says what it changed. */
#include "base/report.h"
#include "link/round.h"
#include "read/file.h"
#include "reload/build.h"
#include "reload/steps.h"

static const build *find_running(const roost_elf_linker *linker, const char *name)
{
    const build *running = linker->builds;
    while (running && strcmp(running->input->name, name) != 0) {
        running = running->next;
    }
    return running;
}

static bool is_in_round(const link_round *round, const build *running)
{
    const object *input = round->objects;
    while (input && input->build->previous != running) {
        input = input->next;
    }
    return input != NULL;
}

static roost_status add_successor(link_round *round, const build *running, span contents)
{
    const char *name = running->input->name;
    name = arena_copy_text(&round->linker->memory, name, strlen(name));
    if (!name) {
        return FAIL_MEMORY();
    }
    object *input = NULL;
    TRY(object_read(&round->linker->reading, name, contents, &input));
    input->position = running->input->position;
    /* The same bytes may be linked again while their first copy runs, as another module. */
    const uint32_t distinct = load32(input->id.bytes) ^ round->number;
    memcpy(input->id.bytes, &distinct, sizeof distinct);
    round_add_object(round, input);
    return build_create(input, running);
}

static roost_status read_contents(arena *memory, const roost_elf_build *given, span *contents)
{
    if (!given->bytes) {
        return file_read(memory, given->name, contents);
    }
    *contents =
        (span){(const uint8_t *)arena_copy_text(memory, given->bytes, given->size), given->size};
    return contents->bytes ? ROOST_OK : FAIL_MEMORY();
}

static roost_status add_given(link_round *round, const roost_elf_build *given)
{
    roost_elf_linker *linker = round->linker;
    const build *running = find_running(linker, given->name);
    if (!running || is_in_round(round, running)) {
        return FAIL(ROOST_ERROR_ARGUMENT, given->name, "%s",
                    running ? "it is given twice" : "no object was linked by this name");
    }
    const arena_mark mark = linker->memory.top;
    span contents = {0};
    TRY(read_contents(&linker->memory, given, &contents));
    const span old = running->input->contents;
    if (contents.size == old.size && memcmp(contents.bytes, old.bytes, old.size) == 0) {
        arena_rewind(&linker->memory, mark);
        return ROOST_OK;
    }
    if (looks_like_archive(contents)) {
        return FAIL(ROOST_ERROR_FORMAT, given->name, "an archive cannot replace an object");
    }
    return add_successor(round, running, contents);
}

static bool uses_constant_of(const build *user, const build *owner)
{
    for (uint32_t index = 1; index < user->input->symbol_count; index++) {
        const global *name = user->input->symbols[index].shared;
        if (name && name->definer == owner->input &&
            owner->members[name->definition - owner->input->symbols].role == ROLE_CONSTANT) {
            return true;
        }
    }
    return false;
}

static bool uses_name(const build *user, const global *name)
{
    for (uint32_t index = 1; index < user->input->symbol_count; index++) {
        if (user->input->symbols[index].shared == name) {
            return true;
        }
    }
    return false;
}

static bool uses_variable_made_constant(const build *user, const object *input)
{
    for (uint32_t index = 1; index < input->symbol_count; index++) {
        const symbol *item = &input->symbols[index];
        if (item->binding == STB_LOCAL || item->kind != SYMBOL_IN_SECTION ||
            item->home->kind != SECTION_CONSTANTS) {
            continue;
        }
        const global *name = globals_find(&input->round->linker->globals, item->name);
        const symbol *old = name ? name->definition : NULL;
        if (old && old->kind == SYMBOL_IN_SECTION && old->home->kind != SECTION_CONSTANTS &&
            uses_name(user, name)) {
            return true;
        }
    }
    return false;
}

/* A constant that changes gets a new address, so the objects that use it are linked again too. */
static roost_status add_users_of_constants(link_round *round)
{
    for (const object *input = round->objects; input; input = input->next) {
        for (const build *user = round->linker->builds; user; user = user->next) {
            if (!is_in_round(round, user) && (uses_constant_of(user, input->build->previous) ||
                                              uses_variable_made_constant(user, input))) {
                TRY(add_successor(round, user, user->input->contents));
            }
        }
    }
    return ROOST_OK;
}

static roost_status fill_round(link_round *round, const roost_elf_build *builds, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        TRY(add_given(round, &builds[index]));
    }
    return add_users_of_constants(round);
}

static void report_members(const build *fresh, roost_elf_change_visitor visitor, void *user)
{
    for (uint32_t index = 1; index < fresh->input->symbol_count; index++) {
        const member *item = &fresh->members[index];
        if (item->is_changed) {
            visitor(user, &(roost_elf_change){.kind = item->earlier ? ROOST_ELF_REPLACED
                                                                    : ROOST_ELF_ADDED,
                                              .object = fresh->input->name,
                                              .name = item->definition->name});
        }
    }
}

roost_status roost_elf_reload(roost_elf_linker *linker, const roost_elf_build *builds, size_t count,
                              roost_elf_change_visitor visitor, void *user)
{
    if (!linker->options.reloadable) {
        return roost_fail(ROOST_ERROR_STATE, "the linker was created without `reloadable`");
    }
    link_round *round = NULL;
    TRY(round_open(linker, &round));
    if (round->objects || round->archives || round->requirements) {
        return roost_fail(ROOST_ERROR_STATE, "what was added must be linked before a reload");
    }
    const roost_status status = fill_round(round, builds, count);
    if (status != ROOST_OK || !round->objects) {
        linker->open = NULL;
        arena_rewind(&linker->memory, round->start);
        return status;
    }
    TRY(round_link(round));
    for (const object *input = round->objects; visitor && input; input = input->next) {
        if (input->build) {
            report_members(input->build, visitor, user);
        }
    }
    for (const object *input = round->objects; visitor && input; input = input->next) {
        if (input->build) {
            report_old_copies(input->build, visitor, user);
        }
    }
    return ROOST_OK;
}
