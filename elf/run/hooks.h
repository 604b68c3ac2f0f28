/* Constructors and destructors.
 *
 * The linker's address is its handle with the C library: whatever linked code registers for exit
 * or fork is registered under it. The destructors are one such handler, the oldest, so exit() and
 * __cxa_finalize both run everything in the order that a normal program would. */
#ifndef ELF_RUN_HOOKS_H
#define ELF_RUN_HOOKS_H

#include "linker.h"

/* Registers the handler that runs the destructors, unless it is waiting already. */
roost_status hooks_arm(roost_elf_linker *linker);

/* Whether a section is an array of constructors or destructors. */
bool hooks_are_in(section *part);

/* Finds the round's arrays of constructors and destructors, and puts them in order. */
roost_status hooks_collect(link_round *round);

typedef enum hook_moment {
    HOOKS_AT_START,
    HOOKS_AT_END
} hook_moment;

typedef void (*hook_visitor)(void *user, hook_moment moment, uintptr_t pointer);

/* Visits the address of each pointer to a constructor, or to a destructor, in the order of running.
 */
void hooks_visit(const link_round *round, hook_moment moment, hook_visitor visitor, void *user);

#endif
