/* Functions that linked code must not get from the host. Some are missing from the shared C
 * library, because they need the caller's handle; the others would tie the code to the host's
 * lifetime, or look for its thread-local variables in the wrong place. */
#ifndef ELF_RUN_SHIMS_H
#define ELF_RUN_SHIMS_H

typedef struct shim {
    const char *name;
    void (*function)(void);
    int linker_argument; /* the argument that a thunk sets to the linker, or THUNK_NO_ARGUMENT */
} shim;

/* The shim of this name, or NULL. */
const shim *shim_find(const char *name);

#endif
