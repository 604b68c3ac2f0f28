/* Finds what a name means when no input defines it: first among the symbols that a linker or the C
 * library's static part would supply, then in the host. The answer holds for one round. */
#ifndef ELF_LINK_PROVIDE_H
#define ELF_LINK_PROVIDE_H

#include "linker.h"

/* Sets `name->stand_in`, to a symbol of kind SYMBOL_UNDEFINED if nobody has the name. In an image,
 * what would be asked of the host is an import, which is weak at first. */
roost_status provide_symbol(link_round *round, global *name, bool is_thread_local);

/* The host that is used when the options give none. */
uintptr_t default_host(void *user, const char *name);

#endif
