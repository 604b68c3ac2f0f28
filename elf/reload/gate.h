/* A gate is the one address of a function, whichever build its body comes from: a thunk, which lies
 * within reach of any relocation, that jumps to an entry. */
#ifndef ELF_RELOAD_GATE_H
#define ELF_RELOAD_GATE_H

#include "reload/build.h"

struct gate {
    roost_elf_linker *linker;
    roost_entry *entry;
    section *thunk;
    const function *body; /* written under the linker's `install_lock`; NULL until it links */
};

roost_status gate_create(link_round *round, const char *name, gate **result);

/* Sends every function that the round changed to its new body. No thread reaches a new body and
 * then enters an old one through a gate. */
void gates_switch(const link_round *round);

#endif
