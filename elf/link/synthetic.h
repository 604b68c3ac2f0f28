/* Sections and symbols that the linker makes itself. They belong to the round's own object, and
 * from then on are laid out and installed like any others. */
#ifndef ELF_LINK_SYNTHETIC_H
#define ELF_LINK_SYNTHETIC_H

#include "linker.h"

/* Gives a copy of `pattern` in the arena. */
roost_status symbol_create(link_round *round, symbol pattern, symbol **result);

/* Gives a symbol at a fixed address outside the round. */
roost_status host_symbol_create(link_round *round, const char *name, uintptr_t address,
                                symbol **result);

/* Gives a variable of this round, which starts as null. */
roost_status pointer_variable_create(link_round *round, const char *name, symbol **result);

/* Gives a function of this round that jumps to `destination`, which is in no section. Unless
 * `argument` is THUNK_NO_ARGUMENT, it first replaces that argument with the linker. */
roost_status thunk_create(link_round *round, symbol *destination, int argument, symbol **result);

#endif
