/* The shapes of call sites. A direct one is changed by one store of the aligned ARCH_PATCH_SIZE
 * bytes that hold its ARCH_CALL_FIELD. */
#ifndef ROOST_ARCH_SITE_H
#define ROOST_ARCH_SITE_H

#include "arch/arch.h"

typedef struct site_field {
    uint32_t offset;
    roost_field field;
} site_field;

/* Instructions whose fields all take the same target. */
typedef struct site_shape {
    uint8_t bytes[16];
    size_t size;
    size_t field_count;
    site_field fields[2];
} site_shape;

/* A branch to the target; through the word at the target; and the same with that word's address
 * left in a register. */
site_shape arch_direct_site(bool is_tail);
site_shape arch_cell_site(bool is_tail);
site_shape arch_cache_site(bool is_tail, unsigned reg);

/* A load of the word at the target into a register; and its addition to ARCH_SCRATCH, as an
 * operation of emitter.h. */
site_shape arch_load_site(unsigned reg);
site_shape arch_add_site(void);

/* Turns the instruction whose field lies at `offset` in a patchable word into a no-op. Returns
 * false if it is no call, or starts before the word. */
bool arch_cancel_call(uint8_t *word, size_t offset);

#endif
