/* The linkers alive in this process. fork() holds all their locks, so a child never inherits half
 * an install; and a thread that exits finds out here whether its linker is still there.
 *
 * The registry's lock is taken before any linker's. */
#ifndef ELF_RUN_REGISTRY_H
#define ELF_RUN_REGISTRY_H

#include "linker.h"

roost_status registry_add(roost_elf_linker *linker);
void registry_remove(roost_elf_linker *linker);

/* Locks the registry and gives its first linker; `next_alive` leads to the others. */
roost_elf_linker *registry_lock(void);
void registry_unlock(void);

/* A number that has not been given before in this process, and is not zero. */
uint64_t registry_new_serial(void);

#endif
