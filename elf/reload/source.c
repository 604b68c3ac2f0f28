/* What only DWARF says of an object: which variable of the source a numbered symbol is, which of
 * its arguments clang has left a function, and the flags that gcc was given. */
#include "reload/build.h"

#include "base/hash.h"
#include "base/report.h"
#include "debug/reader.h"

#include <dwarf.h>

#define DEEPEST_SCOPE 64
#define MOST_STATICS 256 /* of one function; the rest get no label */

typedef struct source_reader {
    build *fresh;
    bool is_from_clang;
} source_reader;

/* A function or a whole file, and the names of the static variables seen in it so far. */
typedef struct scope {
    uint64_t label;
    uint32_t names[MOST_STATICS];
    size_t count;
} scope;

static uint64_t combine(uint64_t label, uint64_t value)
{
    const uint64_t words[] = {label, value};
    return load64(hash_contents((span){(const uint8_t *)words, sizeof words}).bytes) | 1;
}

static const char *text_of(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    const char *text = dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
    return text ? text : "";
}

static uint32_t hashed_name_of(Dwarf_Die *entry)
{
    const char *name = text_of(entry, DW_AT_name);
    return hash_name(name, strlen(name));
}

/* The first member of the section that an address lies in, if it starts there. */
static member *member_at(const source_reader *reader, Dwarf_Addr address)
{
    const build *fresh = reader->fresh;
    const uint64_t index = address >> 32;
    const member *first = index < fresh->input->section_count ? fresh->notes[index].first : NULL;
    const bool starts = first && debug_address(first->home, first->offset) == address;
    return starts ? &fresh->members[first - fresh->members] : NULL;
}

static bool read_address(Dwarf_Attribute *location, Dwarf_Op *step, Dwarf_Addr *address)
{
    Dwarf_Attribute indexed;
    *address = step->number;
    return step->atom == DW_OP_addr ||
           (step->atom == DW_OP_addrx && dwarf_getlocation_attr(location, step, &indexed) == 0 &&
            dwarf_formaddr(&indexed, address) == 0);
}

/* Variables of one name in different blocks of a function are told apart by their order. */
static uint64_t next_label(scope *within, uint32_t name)
{
    if (within->label == 0) {
        return combine(0, name);
    }
    if (within->count == MOST_STATICS) {
        return 0;
    }
    size_t ordinal = 0;
    for (size_t index = 0; index < within->count; index++) {
        ordinal += within->names[index] == name;
    }
    within->names[within->count++] = name;
    return combine(combine(within->label, name), ordinal);
}

static void read_variable(const source_reader *reader, Dwarf_Die *entry, scope *within)
{
    Dwarf_Attribute location;
    Dwarf_Op *steps = NULL;
    size_t count = 0;
    if (!dwarf_attr(entry, DW_AT_location, &location) ||
        dwarf_getlocation(&location, &steps, &count) != 0 || count == 0 ||
        steps[count - 1].atom == DW_OP_stack_value) {
        return;
    }
    uint64_t label = 0;
    uint64_t piece_offset = 0;
    for (Dwarf_Op *step = steps; step != steps + count; step++) {
        Dwarf_Addr address = 0;
        member *item = read_address(&location, step, &address) ? member_at(reader, address) : NULL;
        if (item && item->role == ROLE_VARIABLE && item->label == 0) {
            label = label != 0 ? label : next_label(within, hashed_name_of(entry));
            item->label = label != 0 ? combine(label, piece_offset) : 0;
        }
        piece_offset += step->atom == DW_OP_piece ? step->number : 0;
    }
}

typedef enum parameter_use {
    PARAMETER_DROPPED,
    PARAMETER_SUPPLIED, /* the function gives it its first value */
    PARAMETER_PASSED
} parameter_use;

static parameter_use use_of(Dwarf_Die *parameter, Dwarf_Addr start)
{
    Dwarf_Attribute location;
    Dwarf_Op *steps = NULL;
    size_t count = 0;
    if (!dwarf_attr(parameter, DW_AT_location, &location)) {
        return PARAMETER_DROPPED;
    }
    const bool is_computed = dwarf_getlocation_addr(&location, start, &steps, &count, 1) == 1 &&
                             count != 0 && steps[count - 1].atom == DW_OP_stack_value;
    return is_computed ? PARAMETER_SUPPLIED : PARAMETER_PASSED;
}

static void read_convention(const source_reader *reader, Dwarf_Die *entry)
{
    Dwarf_Addr start = 0;
    member *item = dwarf_entrypc(entry, &start) == 0 ? member_at(reader, start) : NULL;
    if (!item) {
        return;
    }
    item->convention = combine(0, dwarf_hasattr(entry, DW_AT_calling_convention) != 0);
    Dwarf_Die child;
    for (int end = dwarf_child(entry, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
        if (dwarf_tag(&child) == DW_TAG_formal_parameter) {
            item->convention = combine(item->convention, use_of(&child, start));
        }
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is bounded */
static void read_children(const source_reader *reader, Dwarf_Die *parent, scope *within, int depth)
{
    Dwarf_Die entry;
    for (int end = depth < DEEPEST_SCOPE ? dwarf_child(parent, &entry) : 1; end == 0;
         end = dwarf_siblingof(&entry, &entry)) {
        const int tag = dwarf_tag(&entry);
        if (tag == DW_TAG_variable) {
            read_variable(reader, &entry, within);
        } else if (tag == DW_TAG_lexical_block) {
            read_children(reader, &entry, within, depth + 1);
        } else if (tag == DW_TAG_subprogram) {
            if (reader->is_from_clang) {
                read_convention(reader, &entry);
            }
            scope inner = {.label = combine(0, hashed_name_of(&entry))};
            read_children(reader, &entry, &inner, depth + 1);
        }
    }
}

/* The last of the switches in the producer's name that starts so, or NULL. */
static const char *last_switch(const char *producer, const char *start)
{
    const char *last = NULL;
    for (const char *at = strstr(producer, start); at; at = strstr(at + 1, start)) {
        last = at + strlen(start);
    }
    return last;
}

/* With -fipa-ra, gcc's callers keep values in registers that the callee happens not to use. */
static bool allocates_across_calls(const char *producer)
{
    if (!starts_with(producer, "GNU ") || strstr(producer, " -fno-ipa-ra") ||
        strstr(producer, " -flive-patching")) {
        return false;
    }
    const char *level = last_switch(producer, " -O");
    return strstr(producer, " -fipa-ra") || (level && !strchr("01g ", level[0]));
}

static roost_status read_units(build *fresh, Dwarf *dwarf)
{
    Dwarf_CU *unit = NULL;
    Dwarf_Die entry;
    while (dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &entry, NULL) == 0) {
        const char *producer = text_of(&entry, DW_AT_producer);
        if (allocates_across_calls(producer)) {
            return FAIL(ROOST_ERROR_UNSUPPORTED, fresh->input->name,
                        "gcc let its callers rely on the registers that their callees use; to be "
                        "reloaded, compile with -fno-ipa-ra");
        }
        const source_reader reader = {fresh, strstr(producer, "clang") != NULL};
        read_children(&reader, &entry, &(scope){0}, 0);
    }
    return ROOST_OK;
}

roost_status read_source_facts(build *fresh)
{
    if (!fresh->input->debug) {
        return ROOST_OK;
    }
    arena *memory = &fresh->input->round->linker->memory;
    debug_reader reader = {memory, fresh->input, .image = {.allocator = memory->allocator}};
    roost_status status = debug_open(&reader);
    if (status == ROOST_OK) {
        status = read_units(fresh, reader.dwarf);
    }
    debug_close(&reader);
    scratch_release(&reader.image);
    return status;
}
