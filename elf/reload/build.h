/* What a reloadable linker knows of each build of an object, and the steps that compare a build
 * with what is running.
 *
 * Every build is linked as part of a round. Before its relocations are read, its symbols are made
 * to stand on what already exists: a function's on its gate, a variable's on its memory, and those
 * of a section that did not change on the earlier copy. Only the other sections are laid out. */
#ifndef ELF_RELOAD_BUILD_H
#define ELF_RELOAD_BUILD_H

#include "linker.h"

typedef struct gate gate;

typedef enum member_role {
    ROLE_NONE,
    ROLE_FUNCTION,
    ROLE_VARIABLE,
    ROLE_CONSTANT
} member_role;

/* A definition that keeps its identity from one build to the next. */
typedef struct member {
    symbol *definition;
    const build *owner;
    const struct member *earlier; /* the same thing in an earlier build, or NULL */
    section *home;                /* where the file puts it; NULL for a common symbol */
    uint64_t offset;
    gate *gate;
    uint64_t label;      /* from DWARF: which variable of the source it is, or zero */
    uint64_t convention; /* from DWARF: where the function takes its arguments, or zero */
    member_role role;
    bool is_address_taken;
    bool is_changed;
} member;

typedef struct section_notes {
    section *twin; /* the section that is running in its place, unless it `differs` */
    bool differs;
    const member *first;  /* of the members in it */
    uint8_t *item_starts; /* in a pool of literals, a flag for each byte; otherwise NULL */
} section_notes;

typedef struct variable_list {
    const member **items;
    size_t count;
} variable_list;

struct build {
    build *next; /* among those that are running */
    object *input;
    const build *previous;
    member *members;         /* by symbol number */
    section_notes *notes;    /* by section number */
    variable_list variables; /* its own, then those of earlier builds that it lacks */
    bool is_replaced;
};

/* The section that runs in place of one of the build's own. */
static inline section *build_live_section(const build *owner, section *part)
{
    const section_notes *notes = &owner->notes[part->index];
    return notes->twin && !notes->differs ? notes->twin : part;
}

/* The length of a function's name without the suffix of a clone. */
static inline size_t function_stem_length(const char *name)
{
    return strcspn(name, ".");
}

/* Refuses an object whose functions or variables share sections. */
roost_status check_sections(const object *input);

/* Gives members their labels and conventions, and refuses what gcc optimised across registers. It
 * does nothing for an object without DWARF. */
roost_status read_source_facts(build *fresh);

/* Makes each reference to the start of a member function name its symbol, and marks the literals
 * that references lead to. */
roost_status normalise_references(build *fresh);

/* Where in its symbol's section a relocation of `part` leads. Sets `is_branch` if it jumps there.
 * The relocation must be one that reference_symbol accepts. */
uint64_t reference_offset(const section *part, const Elf64_Rela *relocation, bool *is_branch);

/* The relocation's symbol, or NULL if the relocation is damaged, which the link then reports. */
symbol *reference_symbol(const section *part, const Elf64_Rela *relocation);

/* Finds the earlier selves of the build's variables, and refuses those that no longer fit. */
roost_status match_variables(build *fresh);

/* Decides which sections of the round's builds differ from their twins. */
void compare_builds(const link_round *round);

/* Tells of the functions elsewhere that hold inlined copies of what a build changed. */
void report_old_copies(const build *fresh, roost_elf_change_visitor visitor, void *user);

#endif
