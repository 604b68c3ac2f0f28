/* Arrays are sorted by priority, then by the position of their file. Constructors run in that order
 * and destructors against it. The older .ctors and .dtors count both priorities and items from the
 * other end. */
#include "run/hooks.h"

#include "base/report.h"
#include "image/opened.h"
#include "run/install.h"
#include "run/libc.h"

#include <stdlib.h>

#define LOWEST_PRIORITY 65535
#define NO_PRIORITY (LOWEST_PRIORITY + 1)

typedef enum hook_phase {
    PHASE_EARLY,
    PHASE_CONSTRUCT,
    PHASE_DESTRUCT
} hook_phase;

struct hook {
    section *array;
    hook_phase phase;
    uint32_t priority;
    size_t order;
    bool reversed;
};

typedef struct hook_kind {
    const char *name;
    uint32_t type;
    hook_phase phase;
    bool reversed;
} hook_kind;

static const hook_kind kinds[] = {
    {".init_array", SHT_INIT_ARRAY, PHASE_CONSTRUCT, false},
    {".fini_array", SHT_FINI_ARRAY, PHASE_DESTRUCT, false},
    {".preinit_array", SHT_PREINIT_ARRAY, PHASE_EARLY, false},
    {".ctors", SHT_PROGBITS, PHASE_CONSTRUCT, true},
    {".dtors", SHT_PROGBITS, PHASE_DESTRUCT, true},
};

static uint32_t priority_of(const char *suffix, bool reversed)
{
    if (suffix[0] != '.' || suffix[1] < '0' || suffix[1] > '9') {
        return NO_PRIORITY;
    }
    char *end = NULL;
    const unsigned long number = strtoul(suffix + 1, &end, 10);
    if (*end != '\0' || number > LOWEST_PRIORITY) {
        return NO_PRIORITY;
    }
    return (uint32_t)(reversed ? LOWEST_PRIORITY - number : number);
}

static bool recognise(section *part, hook *result)
{
    if (part->kind == SECTION_CODE || section_is_thread_local(part) || !part->bytes) {
        return false;
    }
    for (const hook_kind *kind = kinds; kind != kinds + COUNT_OF(kinds); kind++) {
        const char *suffix =
            starts_with(part->name, kind->name) ? part->name + strlen(kind->name) : NULL;
        const bool named = suffix && (*suffix == '\0' || *suffix == '.');
        if (named || (part->type == kind->type && !kind->reversed)) {
            const uint32_t priority = named ? priority_of(suffix, kind->reversed) : NO_PRIORITY;
            *result = (hook){part, kind->phase, priority, .reversed = kind->reversed};
            return true;
        }
    }
    return false;
}

bool hooks_are_in(section *part)
{
    hook found;
    return recognise(part, &found);
}

static int compare_numbers(size_t left, size_t right)
{
    return (left > right) - (left < right);
}

static int compare_hooks(const void *left_item, const void *right_item)
{
    const hook *left = left_item;
    const hook *right = right_item;
    if (left->phase != right->phase) {
        return compare_numbers(left->phase, right->phase);
    }
    if (left->priority != right->priority) {
        return compare_numbers(left->priority, right->priority);
    }
    const int by_file =
        compare_numbers(left->array->owner->position, right->array->owner->position);
    return by_file != 0 ? by_file : compare_numbers(left->order, right->order);
}

roost_status hooks_collect(link_round *round)
{
    if (round->kinds == 1U << SECTION_CODE) {
        return ROOST_OK;
    }
    size_t count = 0;
    hook found;
    for (section *part = round->sections; part; part = part->next) {
        count += recognise(part, &found);
    }
    if (count == 0) {
        return ROOST_OK;
    }
    round->hooks = ARENA_NEW(&round->linker->memory, hook, count);
    if (!round->hooks) {
        return FAIL_MEMORY();
    }
    for (section *part = round->sections; part; part = part->next) {
        if (!recognise(part, &found)) {
            continue;
        }
        if (part->size % sizeof(uintptr_t) != 0) {
            return FAIL_CORRUPT(part->owner->name, "%s is not an array of addresses", part->name);
        }
        found.order = round->hook_count;
        round->hooks[round->hook_count++] = found;
    }
    qsort(round->hooks, count, sizeof *round->hooks, compare_hooks);
    return ROOST_OK;
}

static void visit_array(const hook *item, hook_moment moment, hook_visitor visitor, void *user)
{
    const size_t count = item->array->size / sizeof(uintptr_t);
    for (size_t step = 0; step < count; step++) {
        const size_t index = item->reversed != (moment == HOOKS_AT_END) ? count - 1 - step : step;
        visitor(user, moment, item->array->address + index * sizeof(uintptr_t));
    }
}

void hooks_visit(const link_round *round, hook_moment moment, hook_visitor visitor, void *user)
{
    if (round->linker->opened) {
        opened_visit_hooks(round->linker->opened, moment, visitor, user);
        return;
    }
    const bool destructs = moment == HOOKS_AT_END;
    for (size_t step = 0; step < round->hook_count; step++) {
        const hook *item = &round->hooks[destructs ? round->hook_count - 1 - step : step];
        if ((item->phase == PHASE_DESTRUCT) == destructs) {
            visit_array(item, moment, visitor, user);
        }
    }
}

typedef struct main_arguments {
    int count;
    char **values;
    char **environment;
} main_arguments;

static void run_hook(void *user, hook_moment moment, uintptr_t pointer)
{
    const main_arguments *arguments = user;
    const uintptr_t address = load64((const uint8_t *)pointer);
    if (address == 0 || address == UINTPTR_MAX) {
        return; /* these mark the ends of .ctors */
    }
    if (moment == HOOKS_AT_START) {
        ((void (*)(int, char **, char **))address)(arguments->count, arguments->values,
                                                   arguments->environment);
    } else {
        ((void (*)(void))address)();
    }
}

static void destruct(void *argument)
{
    roost_elf_linker *linker = argument;
    linker->exit_hook_armed = false;
    for (link_round *round = linker->newest; round; round = round->older) {
        if (!round->constructed || round->destructed) {
            continue;
        }
        round->destructed = true;
        hooks_visit(round, HOOKS_AT_END, run_hook, NULL);
    }
}

roost_status hooks_arm(roost_elf_linker *linker)
{
    if (!linker->exit_hook_armed && libc_register_exit(destruct, linker, linker) != 0) {
        return FAIL_MEMORY();
    }
    linker->exit_hook_armed = true;
    return ROOST_OK;
}

roost_status roost_elf_run_constructors(roost_elf_linker *linker, int argc, char **argv,
                                        char **environment)
{
    if (linker->options.inspect) {
        return roost_fail(ROOST_ERROR_STATE, "code that was linked for inspection cannot run");
    }
    TRY(hooks_arm(linker));
    /* Destructors are installed now too, since nobody could be told of a failure at exit. */
    for (const link_round *round = linker->oldest; round; round = round->newer) {
        for (size_t index = 0; !round->constructed && index < round->hook_count; index++) {
            TRY(install_section(round->hooks[index].array));
        }
    }
    /* A constructor may link more, but those rounds are for the call that it makes itself. */
    const link_round *last = linker->newest;
    main_arguments arguments = {argc, argv, environment};
    for (link_round *round = linker->oldest; round; round = round == last ? NULL : round->newer) {
        if (round->constructed) {
            continue;
        }
        round->constructed = true;
        hooks_visit(round, HOOKS_AT_START, run_hook, &arguments);
    }
    return ROOST_OK;
}

void roost_elf_run_destructors(roost_elf_linker *linker)
{
    thread_storage_run_destructors(linker);
    libc_finalize(linker);
}
