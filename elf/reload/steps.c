/* Until the commit, a round changes nothing that running code can see: its new code and data are
 * out of every thread's reach, and the tables that it wrote to can be undone. */
#include "reload/steps.h"

#include "base/report.h"
#include "link/round.h"
#include "reload/gate.h"
#include "reload/names.h"
#include "run/hooks.h"

roost_status build_create(object *input, const build *previous)
{
    arena *memory = &input->round->linker->memory;
    build *made = ARENA_NEW(memory, build, 1);
    member *members = made ? ARENA_NEW(memory, member, input->symbol_count) : NULL;
    section_notes *notes = members ? ARENA_NEW(memory, section_notes, input->section_count) : NULL;
    if (!notes) {
        return FAIL_MEMORY();
    }
    *made = (build){.input = input,
                    .previous = previous,
                    .members = memset(members, 0, input->symbol_count * sizeof *members),
                    .notes = memset(notes, 0, input->section_count * sizeof *notes)};
    input->build = made;
    return check_sections(input);
}

roost_status reload_begin(link_round *round)
{
    globals_begin_round(&round->linker->remembered, round->number);
    for (object *input = round->objects; input; input = input->next) {
        if (input->build) {
            TRY(names_release(input->build->previous));
        } else if (!input->member) {
            TRY(build_create(input, NULL));
        }
    }
    return ROOST_OK;
}

/* A static function with a dot in its name is a clone or a piece of another. Its arguments and its
 * meaning are whatever suited the callers of one build, so it gets no gate and no identity. */
static member_role role_of(const symbol *item)
{
    if (item->shared && item->shared->definition != item) {
        return ROLE_NONE;
    }
    if (item->kind == SYMBOL_COMMON) {
        return ROLE_VARIABLE;
    }
    if (item->kind != SYMBOL_IN_SECTION || item->home->discarded) {
        return ROLE_NONE;
    }
    const bool has_plain_name = item->shared || !strchr(item->name, '.');
    if (item->home->kind == SECTION_CODE) {
        const function *body = section_function_at(item->home, item->value);
        return item->type == STT_FUNC && has_plain_name && body && body->callable ? ROLE_FUNCTION
                                                                                  : ROLE_NONE;
    }
    if ((item->type != STT_OBJECT && item->type != STT_TLS) || item->size == 0) {
        return ROLE_NONE;
    }
    if (item->home->kind != SECTION_CONSTANTS) {
        return ROLE_VARIABLE;
    }
    return has_plain_name ? ROLE_CONSTANT : ROLE_NONE;
}

static void list_members(build *fresh)
{
    for (uint32_t index = fresh->input->symbol_count - 1; index > 0; index--) {
        symbol *item = &fresh->input->symbols[index];
        member *listed = &fresh->members[index];
        *listed = (member){.definition = item, .owner = fresh, .role = role_of(item)};
        if (listed->role != ROLE_NONE && item->kind == SYMBOL_IN_SECTION) {
            listed->home = item->home;
            listed->offset = item->value;
            fresh->notes[item->home->index].first = listed;
        }
    }
}

/* clang drops the arguments that a static function can do without, and does not rename it. */
static bool takes_same_arguments(const member *item, const member *earlier)
{
    return item->convention == earlier->convention || item->convention == 0 ||
           earlier->convention == 0 ||
           ((item->definition->shared || item->is_address_taken) &&
            (earlier->definition->shared || earlier->is_address_taken));
}

static roost_status stand_on_gate(link_round *round, member *item, section **twin)
{
    if (item->earlier && takes_same_arguments(item, item->earlier)) {
        item->gate = item->earlier->gate;
        *twin = item->gate->body->home;
    } else {
        TRY(gate_create(round, item->definition->name, &item->gate));
    }
    item->definition->home = item->gate->thunk;
    item->definition->value = 0;
    return ROOST_OK;
}

static void stand_on_memory(const member *item, section **twin)
{
    symbol *variable = item->definition;
    if (variable->kind == SYMBOL_COMMON) {
        variable->kind = SYMBOL_IN_SECTION;
        variable->type = item->earlier->definition->type;
    }
    variable->home = *twin = item->earlier->definition->home;
    variable->value = item->earlier->definition->value;
}

/* Moves the symbols of functions and of known variables, and finds the twins that names give. */
static roost_status place_members(link_round *round, const build *fresh)
{
    for (uint32_t index = 1; index < fresh->input->symbol_count; index++) {
        member *item = &fresh->members[index];
        section *twin = NULL;
        if (item->role == ROLE_FUNCTION) {
            TRY(stand_on_gate(round, item, &twin));
        } else if (item->earlier && item->role == ROLE_VARIABLE) {
            stand_on_memory(item, &twin);
        } else if (item->earlier) {
            twin = item->earlier->definition->home;
        }
        if (item->home && !fresh->notes[item->home->index].twin) {
            fresh->notes[item->home->index].twin = twin;
        }
    }
    return ROOST_OK;
}

static bool is_changed(const member *item)
{
    if (!item->earlier || item->role == ROLE_VARIABLE) {
        return !item->earlier;
    }
    const section *live = build_live_section(item->owner, item->home);
    if (item->role == ROLE_FUNCTION) {
        return item->gate->body != section_function_at(live, item->offset);
    }
    return live != item->earlier->definition->home;
}

static void stand_on_twins(const build *fresh)
{
    for (uint32_t index = 1; index < fresh->input->symbol_count; index++) {
        symbol *item = &fresh->input->symbols[index];
        if (item->kind == SYMBOL_IN_SECTION && item->home->owner == fresh->input) {
            item->home = build_live_section(fresh, item->home);
        }
        member *listed = &fresh->members[index];
        listed->is_changed = listed->role != ROLE_NONE && is_changed(listed);
    }
}

static bool is_needed(section *part)
{
    const build *owner = part->owner->build;
    return !owner ||
           (build_live_section(owner, part) == part && !(owner->previous && hooks_are_in(part)));
}

static void keep_needed_sections(link_round *round)
{
    section *part = round->sections;
    round->sections = NULL;
    round->sections_end = &round->sections;
    round->code_bound = 0;
    for (section *next = NULL; part; part = next) {
        next = part->next;
        part->next = NULL;
        if (is_needed(part)) {
            round_add_section(round, part);
        }
    }
}

static roost_status plan_build(link_round *round, build *fresh)
{
    list_members(fresh);
    TRY(read_source_facts(fresh));
    TRY(normalise_references(fresh));
    TRY(names_recall(fresh));
    TRY(match_variables(fresh));
    return place_members(round, fresh);
}

roost_status reload_plan(link_round *round)
{
    TRY(names_check_dropped(round));
    for (const object *input = round->objects; input; input = input->next) {
        TRY(input->build ? plan_build(round, input->build) : ROOST_OK);
    }
    compare_builds(round);
    for (const object *input = round->objects; input; input = input->next) {
        if (input->build) {
            stand_on_twins(input->build);
        }
    }
    keep_needed_sections(round);
    round->block.start = round->linker->threads.joint_size;
    return ROOST_OK;
}

roost_status reload_record(link_round *round)
{
    for (const object *input = round->objects; input; input = input->next) {
        TRY(input->build ? names_record(input->build) : ROOST_OK);
    }
    TRY(thread_block_join(round));
    thread_block_fill(&round->block);
    return ROOST_OK;
}

static void enter_build(roost_elf_linker *linker, build *fresh)
{
    build **link = &linker->builds;
    while (*link && *link != fresh->previous) {
        link = &(*link)->next;
    }
    if (*link) {
        (*link)->is_replaced = true;
        fresh->next = (*link)->next;
    }
    *link = fresh;
}

void reload_commit(link_round *round)
{
    for (const object *input = round->objects; input; input = input->next) {
        if (input->build) {
            enter_build(round->linker, input->build);
        }
    }
    thread_block_commit(&round->block);
    gates_switch(round);
}
