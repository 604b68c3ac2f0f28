/* Sections and symbols that the linker makes itself. They belong to the round's own object, and
 * from then on are laid out and installed like any others. */
#ifndef ELF_LINK_SYNTHETIC_H
#define ELF_LINK_SYNTHETIC_H

#include "linker.h"

/* Gives a copy of `pattern` in the arena. */
roost_status symbol_create(link_round *round, symbol pattern, symbol **result);

/* Gives a function of this round that jumps to `destination`. Unless `argument` is
 * THUNK_NO_ARGUMENT, it first replaces that argument with the linker. */
roost_status thunk_create(link_round *round, const char *name, uintptr_t destination, int argument,
                          symbol **result);

#endif
