/* A unit is what one commit installed. Any of its records leads to its layout, relocations and
 * tables, which are valid for as long as the record is. */
#ifndef ROOST_UNIT_H
#define ROOST_UNIT_H

#include <roost/relocation.h>

ROOST_BEGIN_DECLARATIONS

typedef struct roost_extent {
    uintptr_t start;
    size_t size;
} roost_extent;

/* The code heap memory that the unit takes up: constants, code, veneers and padding. For a
 * registered range, that range. Signal-safe. */
roost_extent roost_unit_extent(const roost_code *code);

/* Where one section lies. The size is zero if the unit lacks it. Signal-safe. */
roost_extent roost_unit_section(const roost_code *code, roost_section section);

/* The heap objects, or the metadata, that the unit embeds: each once, in order of first use.
 * Signal-safe. */
const uintptr_t *roost_unit_objects(const roost_code *code, size_t *count);
const uintptr_t *roost_unit_metadata(const roost_code *code, size_t *count);

/* A relocation of installed code. */
typedef struct roost_relocation {
    uintptr_t place; /* the address of the field */
    roost_field field;
    roost_target target; /* as given, except that a label has become its address */
    uintptr_t veneer;    /* the veneer that the branch goes through, or zero */
} roost_relocation;

/* A position among a unit's relocations, in the caller's storage. The contents are private. */
typedef struct roost_relocation_iterator {
    uintptr_t opaque[6];
} roost_relocation_iterator;

/* Iterate over the unit's relocations in the order in which they were added. `next` returns false
 * after the last. Signal-safe. */
void roost_relocations_begin(const roost_code *code, roost_relocation_iterator *iterator);
bool roost_relocations_next(roost_relocation_iterator *iterator, roost_relocation *relocation);

ROOST_END_DECLARATIONS

#endif
