/* Finds each variable of a build among those of the builds before.
 *
 * Most go by name. But gcc calls a function's static variable `count.2`, clang calls the pieces of
 * a structure `state.0` and `state.1`, and those numbers shift with every edit. DWARF tells them
 * apart exactly. Without it they are told by the functions that use them, or the build is refused.
 */
#include "reload/build.h"

#include "base/hash.h"
#include "base/report.h"

#define MOST_USERS 16

/* A variable, and the hashed names of the first functions and variables that refer to it. */
typedef struct candidate {
    const member *item;
    uint32_t users[MOST_USERS];
    uint32_t user_count;
    uint32_t stem; /* hashed */
    bool is_paired;
} candidate;

typedef struct side {
    candidate *items;
    size_t count;
} side;

typedef struct matching {
    build *fresh;
    side now;
    side then;
} matching;

static size_t variable_stem_length(const char *name)
{
    const char *dot = strrchr(name, '.');
    const bool is_numbered =
        dot && dot[1] != '\0' && dot[1 + strspn(dot + 1, "0123456789")] == '\0';
    return is_numbered ? (size_t)(dot - name) : strlen(name);
}

static const char *name_of(const candidate *variable)
{
    return variable->item->definition->name;
}

static bool is_numbered(const candidate *variable)
{
    return name_of(variable)[variable_stem_length(name_of(variable))] != '\0';
}

static bool has_same_stem(const candidate *left, const candidate *right)
{
    if (left->stem != right->stem) {
        return false;
    }
    const size_t length = variable_stem_length(name_of(left));
    return length == variable_stem_length(name_of(right)) &&
           memcmp(name_of(left), name_of(right), length) == 0;
}

static void pair(const matching *state, candidate *now, candidate *then)
{
    state->fresh->members[now->item - state->fresh->members].earlier = then->item;
    now->is_paired = then->is_paired = true;
}

static bool is_surely_same(const candidate *now, const candidate *then)
{
    if (now->item->label != 0 && then->item->label != 0) {
        return now->item->label == then->item->label;
    }
    return !is_numbered(now) && !is_numbered(then);
}

static void pair_by_identity(const matching *state, candidate *now)
{
    for (candidate *then = state->then.items; then != state->then.items + state->then.count;
         then++) {
        if (then->is_paired || !has_same_stem(now, then)) {
            continue;
        }
        if (now->item->earlier ? now->item->earlier == then->item : is_surely_same(now, then)) {
            pair(state, now, then);
            return;
        }
    }
    now->is_paired = now->item->earlier != NULL;
}

static bool is_user(const candidate *variable, uint32_t user)
{
    for (uint32_t index = 0; index < variable->user_count; index++) {
        if (variable->users[index] == user) {
            return true;
        }
    }
    return false;
}

static uint32_t user_name_of(const build *owner, const section *part)
{
    const member *first = owner->notes[part->index].first;
    const char *name = part->function_count != 0 ? part->functions[0].name
                       : first                   ? first->definition->name
                                                 : NULL;
    return name ? hash_name(name, function_stem_length(name)) : 0;
}

/* The symbols of a build that has linked stand on the memory that they were given. */
static void find_users(candidate *variable)
{
    const build *owner = variable->item->owner;
    const section *home = variable->item->definition->home;
    for (uint32_t number = 1; number < owner->input->section_count; number++) {
        const section *part = owner->input->sections[number];
        for (uint32_t index = 0; part && index < part->fixup_count; index++) {
            const Elf64_Rela relocation = relocation_at(part->relocations, index);
            const symbol *target = reference_symbol(part, &relocation);
            if (!target || target->kind != SYMBOL_IN_SECTION || target->home != home) {
                continue;
            }
            const uint32_t user = user_name_of(owner, part);
            if (variable->user_count < MOST_USERS && !is_user(variable, user)) {
                variable->users[variable->user_count++] = user;
            }
        }
    }
}

/* Whether two could be one variable, though neither names nor labels say so. */
static bool is_in_doubt(const matching *state, const candidate *now, const candidate *then)
{
    return !now->is_paired && !then->is_paired && has_same_stem(now, then) &&
           then->item->owner == state->fresh->previous && is_numbered(now) && is_numbered(then) &&
           (now->item->label == 0 || then->item->label == 0);
}

/* The share of their users that two variables have in common. */
static double likeness(const candidate *left, const candidate *right)
{
    uint32_t common = 0;
    for (uint32_t index = 0; index < left->user_count; index++) {
        common += is_user(right, left->users[index]);
    }
    return common != 0 ? (double)common / (left->user_count + right->user_count - common) : 0;
}

/* Counts the unpaired variables of a side that have this one's stem and exactly its users. */
static size_t count_alike(side among, const candidate *variable)
{
    size_t count = 0;
    for (const candidate *other = among.items; other != among.items + among.count; other++) {
        count +=
            !other->is_paired && has_same_stem(other, variable) && likeness(other, variable) >= 1;
    }
    return count;
}

/* Pairs the two that are most alike, if any share a user. Equals pair off in the order of their
 * symbols, which holds only if there are as many as before. */
static roost_status pair_most_alike(const matching *state, bool *has_paired)
{
    candidate *best[2] = {0};
    double most = 0;
    for (candidate *now = state->now.items; now != state->now.items + state->now.count; now++) {
        for (size_t index = 0; !now->is_paired && index < state->then.count; index++) {
            candidate *then = &state->then.items[index];
            if (is_in_doubt(state, now, then) && likeness(now, then) > most) {
                most = likeness(now, then);
                best[0] = now;
                best[1] = then;
            }
        }
    }
    *has_paired = best[0] != NULL;
    if (!best[0]) {
        return ROOST_OK;
    }
    if (count_alike(state->now, best[0]) != count_alike(state->then, best[1])) {
        return FAIL(ROOST_ERROR_SYMBOL, state->fresh->input->name,
                    "cannot tell which of the static variables named '%.*s' is which; compile "
                    "with -g from the start, or give them different names",
                    (int)variable_stem_length(name_of(best[0])), name_of(best[0]));
    }
    pair(state, best[0], best[1]);
    return ROOST_OK;
}

static bool has_function(const build *owner, uint32_t user)
{
    for (uint32_t index = 1; index < owner->input->section_count; index++) {
        const section *part = owner->input->sections[index];
        if (part && part->function_count != 0 && user_name_of(owner, part) == user) {
            return true;
        }
    }
    return false;
}

/* A function that starts or stops being inlined takes its variable to other users. */
static bool may_have_moved(const candidate *now, const candidate *then)
{
    return now->item->definition->size == then->item->definition->size &&
           ((now->user_count == 1 && !has_function(then->item->owner, now->users[0])) ||
            (then->user_count == 1 && !has_function(now->item->owner, then->users[0])));
}

static roost_status pair_by_users(const matching *state)
{
    const side sides[] = {state->now, state->then};
    for (size_t which = 0; which < COUNT_OF(sides); which++) {
        for (size_t index = 0; index < sides[which].count; index++) {
            if (!sides[which].items[index].is_paired && is_numbered(&sides[which].items[index])) {
                find_users(&sides[which].items[index]);
            }
        }
    }
    for (bool has_paired = true; has_paired;) {
        TRY(pair_most_alike(state, &has_paired));
    }
    for (candidate *now = state->now.items; now != state->now.items + state->now.count; now++) {
        for (size_t index = 0; !now->is_paired && index < state->then.count; index++) {
            candidate *then = &state->then.items[index];
            if (is_in_doubt(state, now, then) && may_have_moved(now, then)) {
                pair(state, now, then);
            }
        }
    }
    return ROOST_OK;
}

static roost_status list_candidates(const build *fresh, variable_list variables, side *result)
{
    *result = (side){ARENA_NEW(&fresh->input->round->linker->memory, candidate, variables.count),
                     variables.count};
    if (!result->items) {
        return FAIL_MEMORY();
    }
    for (size_t index = 0; index < variables.count; index++) {
        const char *name = variables.items[index]->definition->name;
        result->items[index] = (candidate){.item = variables.items[index],
                                           .stem = hash_name(name, variable_stem_length(name))};
    }
    return ROOST_OK;
}

static roost_status pair_variables(build *fresh)
{
    matching state = {.fresh = fresh};
    TRY(list_candidates(fresh, fresh->variables, &state.now));
    TRY(list_candidates(fresh, fresh->previous->variables, &state.then));
    for (size_t index = 0; index < state.now.count; index++) {
        pair_by_identity(&state, &state.now.items[index]);
    }
    TRY(pair_by_users(&state));
    for (size_t index = 0; index < state.then.count; index++) {
        if (!state.then.items[index].is_paired) {
            fresh->variables.items[fresh->variables.count++] = state.then.items[index].item;
        }
    }
    return ROOST_OK;
}

static bool is_thread_local(const symbol *variable)
{
    return variable->type == STT_TLS;
}

/* What keeps a variable from using the memory that it had, or NULL. */
static const char *misfit_of(const member *item)
{
    const symbol *old = item->earlier->definition;
    const uint64_t alignment = item->home ? item->home->alignment : item->definition->value;
    if (is_thread_local(item->definition) != is_thread_local(old)) {
        return "its storage class";
    }
    return alignment > 1 && old->home->address % alignment != 0 ? "its alignment" : NULL;
}

/* One that the running build lacks may come back in any shape, as a new variable. */
static roost_status check_fit(member *item)
{
    const symbol *variable = item->definition;
    const uint64_t old_size = item->earlier->definition->size;
    const char *misfit = misfit_of(item);
    if (variable->size == old_size && !misfit) {
        return ROOST_OK;
    }
    if (item->earlier->owner->is_replaced) {
        item->earlier = NULL;
        return ROOST_OK;
    }
    const int length = (int)variable_stem_length(variable->name);
    if (variable->size != old_size) {
        return FAIL(ROOST_ERROR_SYMBOL, item->owner->input->name,
                    "the size of variable '%.*s' changed from %zu to %zu bytes; rename it or "
                    "restart the program",
                    length, variable->name, (size_t)old_size, (size_t)variable->size);
    }
    return FAIL(ROOST_ERROR_SYMBOL, item->owner->input->name,
                "variable '%.*s' changed %s; rename it or restart the program", length,
                variable->name, misfit);
}

/* Variables that share a section are addressed from its start, so they must lie as they did. */
static roost_status check_neighbours(const member *item)
{
    const member *first = item->home ? item->owner->notes[item->home->index].first : item;
    if (!item->earlier && !first->earlier) {
        return ROOST_OK;
    }
    const symbol *old = item->earlier ? item->earlier->definition : NULL;
    if (old && first->earlier && old->home == first->earlier->definition->home &&
        old->value == item->offset) {
        return ROOST_OK;
    }
    return FAIL(ROOST_ERROR_SYMBOL, item->owner->input->name,
                "variable '%s' shares its section with others, and their layout changed",
                item->definition->name);
}

roost_status match_variables(build *fresh)
{
    const object *input = fresh->input;
    size_t most = fresh->previous ? fresh->previous->variables.count : 0;
    for (uint32_t index = 1; index < input->symbol_count; index++) {
        most += fresh->members[index].role == ROLE_VARIABLE;
    }
    fresh->variables.items = ARENA_NEW(&input->round->linker->memory, const member *, most);
    if (!fresh->variables.items) {
        return FAIL_MEMORY();
    }
    for (uint32_t index = 1; index < input->symbol_count; index++) {
        if (fresh->members[index].role == ROLE_VARIABLE) {
            fresh->variables.items[fresh->variables.count++] = &fresh->members[index];
        }
    }
    const size_t own_count = fresh->variables.count;
    if (fresh->previous) {
        TRY(pair_variables(fresh));
    }
    for (size_t index = 0; index < own_count; index++) {
        member *item = &fresh->members[fresh->variables.items[index] - fresh->members];
        TRY(item->earlier ? check_fit(item) : ROOST_OK);
    }
    for (size_t index = 0; index < own_count; index++) {
        TRY(check_neighbours(fresh->variables.items[index]));
    }
    return ROOST_OK;
}
