/* Names the functions in other objects that still run an old inlined copy.
 *
 * A function that was replaced has certainly changed. One that has no body of its own in a build
 * may have, if every function there that holds it did. An object that was told of then owes a
 * rebuild, and when that comes it is no news for the others, unless the source changed again. */
#include "reload/build.h"

#include "debug/debug.h"

#include <sys/stat.h>

struct debt {
    debt *next;
    const char *object;
    const char *inlinee;
    struct timespec source_time;
};

typedef struct pair_list {
    const build *fresh;
    scratch buffer;
    size_t count;
} pair_list;

typedef struct suspect {
    const char *name;
    const char *file;
    bool is_global;
    roost_elf_change_kind kind;
} suspect;

typedef struct inquiry {
    const build *fresh;
    const roost_elf_inliner *pairs; /* those of the fresh build and of other running code */
    size_t count;
    roost_elf_change_visitor visitor;
    void *user;
} inquiry;

/* Each build has its own copy of its name, which tells it from those that it replaced. */
static bool is_running(const build *fresh, const char *name)
{
    for (const build *other = fresh->input->round->linker->builds; other; other = other->next) {
        if (strcmp(other->input->name, name) == 0) {
            return other->input->name == name;
        }
    }
    return true;
}

/* Without memory, the report is only shorter. */
static void collect(void *user, const roost_elf_inliner *pair)
{
    pair_list *list = user;
    if (!is_running(list->fresh, pair->object)) {
        return;
    }
    const size_t used = list->count * sizeof *pair;
    roost_elf_inliner *pairs = scratch_reserve(&list->buffer, used + sizeof *pair, used);
    if (pairs) {
        pairs[list->count++] = *pair;
    }
}

static suspect suspect_in(const roost_elf_inliner *pair)
{
    return (suspect){pair->inlinee, pair->inlinee_file, pair->inlinee_is_global,
                     ROOST_ELF_DOUBTFUL_COPY};
}

/* Objects may reach one header by different paths. */
static const char *last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static suspect suspect_of(const member *replaced)
{
    const debug_info *debug = replaced->owner->input->debug;
    const function *body = section_function_at(replaced->home, replaced->offset);
    const routine *subject = debug ? debug->functions[function_token(body)].subject : NULL;
    return (suspect){replaced->definition->name, subject && subject->file ? subject->file : "",
                     replaced->definition->shared != NULL, ROOST_ELF_OLD_COPY};
}

static bool is_copy_of(const roost_elf_inliner *pair, suspect changed)
{
    return strcmp(pair->inlinee, changed.name) == 0 &&
           ((changed.is_global && pair->inlinee_is_global) ||
            strcmp(last_part(pair->inlinee_file), last_part(changed.file)) == 0);
}

static struct timespec time_of(const char *file)
{
    struct stat facts;
    return stat(file, &facts) == 0 ? facts.st_mtim : (struct timespec){0};
}

static debt **find_debt(roost_elf_linker *linker, const char *name, const char *inlinee)
{
    debt **link = &linker->debts;
    while (*link &&
           (strcmp((*link)->object, name) != 0 || strcmp((*link)->inlinee, inlinee) != 0)) {
        link = &(*link)->next;
    }
    return link;
}

static void note_debt(roost_elf_linker *linker, const roost_elf_inliner *pair)
{
    debt **link = find_debt(linker, pair->object, pair->inlinee);
    debt *next = *link ? (*link)->next : NULL;
    *link = *link ? *link : ARENA_NEW(&linker->memory, debt, 1);
    if (*link) {
        **link = (debt){next, pair->object, pair->inlinee, time_of(pair->inlinee_file)};
    }
}

static bool holds_old_copy(const inquiry *state, const roost_elf_inliner *pair, suspect changed,
                           const debt *paid)
{
    roost_elf_linker *linker = state->fresh->input->round->linker;
    if (!is_copy_of(pair, changed)) {
        return false;
    }
    for (const object *input = state->fresh->input->round->objects; input; input = input->next) {
        if (input->name == pair->object) {
            return false;
        }
    }
    if (!paid || *find_debt(linker, pair->object, pair->inlinee)) {
        return true;
    }
    const struct timespec now = time_of(pair->inlinee_file);
    return now.tv_sec != paid->source_time.tv_sec || now.tv_nsec != paid->source_time.tv_nsec;
}

static void report_holders(const inquiry *state, suspect changed)
{
    roost_elf_linker *linker = state->fresh->input->round->linker;
    debt **link = find_debt(linker, state->fresh->input->name, changed.name);
    const debt *paid = *link;
    if (paid) {
        *link = paid->next;
    }
    for (const roost_elf_inliner *pair = state->pairs; pair != state->pairs + state->count;
         pair++) {
        if (holds_old_copy(state, pair, changed, paid)) {
            note_debt(linker, pair);
            state->visitor(state->user,
                           &(roost_elf_change){changed.kind, pair->object, pair->function,
                                               pair->inlinee, pair->inlinee_file});
        }
    }
}

static bool has_own_body(const build *fresh, const char *name)
{
    for (uint32_t index = 1; index < fresh->input->symbol_count; index++) {
        const member *item = &fresh->members[index];
        if (item->role == ROLE_FUNCTION && item->earlier &&
            strcmp(item->definition->name, name) == 0) {
            return true;
        }
    }
    return false;
}

/* Whether a function has new code, in place of some that ran before. */
static bool is_replaced(const build *fresh, const roost_elf_inliner *pair, bool *is_new)
{
    section *home = fresh->input->functions[pair->method.token].home;
    const member *first = fresh->notes[home->index].first;
    *is_new = first && !first->earlier;
    return !*is_new && build_live_section(fresh, home) == home;
}

/* It is true for only the first pair of each such inlinee. */
static bool changed_in_every_holder(const inquiry *state, const roost_elf_inliner *first)
{
    const suspect inlinee = suspect_in(first);
    bool is_any_replaced = false;
    for (const roost_elf_inliner *pair = state->pairs; pair != state->pairs + state->count;
         pair++) {
        if (pair->object != first->object || !is_copy_of(pair, inlinee)) {
            continue;
        }
        bool is_new = false;
        const bool has_changed = is_replaced(state->fresh, pair, &is_new);
        if (pair < first || (!has_changed && !is_new)) {
            return false;
        }
        is_any_replaced |= has_changed;
    }
    return is_any_replaced;
}

void report_old_copies(const build *fresh, roost_elf_change_visitor visitor, void *user)
{
    roost_elf_linker *linker = fresh->input->round->linker;
    pair_list list = {.fresh = fresh, .buffer = {.allocator = linker->memory.allocator}};
    (void)roost_elf_inliners(linker, NULL, collect, &list);
    const inquiry state = {fresh, list.buffer.bytes, list.count, visitor, user};
    for (uint32_t index = 1; state.count != 0 && index < fresh->input->symbol_count; index++) {
        const member *item = &fresh->members[index];
        if (item->role == ROLE_FUNCTION && item->earlier && item->is_changed) {
            report_holders(&state, suspect_of(item));
        }
    }
    for (size_t index = 0; index < state.count; index++) {
        const roost_elf_inliner *pair = &state.pairs[index];
        if (pair->object == fresh->input->name && changed_in_every_holder(&state, pair) &&
            !has_own_body(fresh, pair->inlinee)) {
            report_holders(&state, suspect_in(pair));
        }
    }
    scratch_release(&list.buffer);
}
