/* An entry is a stable address that stands for code which may not exist yet. The first call runs
 * the client's resolver; later calls jump straight to the code.
 *
 * The callee finds the stack, the flags, errno and every register as the caller left them, vector
 * and mask registers at full width, so entries suit any calling convention. The one exception is
 * x16 and x17 on AArch64, which the ABI gives to veneers. */
#ifndef ROOST_ENTRY_H
#define ROOST_ENTRY_H

#include <roost/method.h>
#include <roost/status.h>

ROOST_BEGIN_DECLARATIONS

/* Finds or compiles the code for an entry, stores its address in `*target` and returns ROOST_OK.
 *
 * It runs on the calling thread with no lock held. It may use all of Roost, call entries (its own
 * too), and leave by longjmp. Threads that race may each run it: the first answer binds the entry,
 * and all of them go there. References among the pending call's arguments are not roots, so a
 * resolver for such a call must not let objects move.
 *
 * If it fails or gives no target, the entry stays unbound and the next call tries again. This call
 * goes to `*target` if the resolver set it, with its arguments intact: to a function that throws,
 * or to an interpreter. Otherwise it returns zero to its caller, as a C function would: a
 * convention in which the callee pops arguments needs a target. */
typedef roost_status (*roost_resolver)(roost_entry *entry, void *user, uintptr_t *target);

typedef struct roost_entry_options {
    size_t struct_size;
    roost_resolver resolver; /* required */
    void *user;
    const char *name;    /* these two describe the entry's record */
    roost_method method; /* an entry is never a method's current code */
    roost_window window; /* where it must lie, if that matters */
} roost_entry_options;

/* Creates an unbound entry, which lasts until it or its domain is destroyed. Thread-safe. */
roost_status roost_entry_create(roost_domain *domain, const roost_entry_options *options,
                                roost_entry **entry);

/* Frees an entry. The caller vouches that nothing calls it. NULL is ignored. Thread-safe. */
void roost_entry_destroy(roost_entry *entry);

/* The address to call, and the method that the entry was created with. Signal-safe. */
uintptr_t roost_entry_address(const roost_entry *entry);
roost_method roost_entry_method(const roost_entry *entry);

/* Where calls go, or zero while the entry is unbound. Signal-safe. */
uintptr_t roost_entry_target(const roost_entry *entry);

/* Sends later calls to `target`, in one store. Zero unbinds the entry, so that the next call
 * resolves again. Do this before freeing the code that it is bound to. A resolver that is running
 * meanwhile no longer binds the entry. Signal-safe. */
void roost_entry_bind(roost_entry *entry, uintptr_t target);

ROOST_END_DECLARATIONS

#endif
