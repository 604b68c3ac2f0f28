/* Translating DWARF call frame instructions into frame rules. It allocates nothing, and is
 * signal-safe. */
#ifndef ROOST_META_CFI_H
#define ROOST_META_CFI_H

#include "base/buffer.h"

#include <roost/frame.h>

typedef struct cfi_program {
    byte_span initial; /* the CIE's instructions */
    byte_span instructions;
    uint64_t code_factor;
    int64_t data_factor;
} cfi_program;

/* `offset` counts from the start of the code that the program describes. */
typedef void (*cfi_sink)(void *user, uint64_t offset, roost_frame_rule rule);

/* Gives the rules before the offset `end`, in order. They start with FRAME_RESET, never overflow or
 * underflow what is remembered, and say ROOST_FRAME_UNWALKABLE for whatever they cannot express. */
void cfi_translate(const cfi_program *program, uint64_t end, cfi_sink sink, void *user);

#endif
