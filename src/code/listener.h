/* A runtime's listeners: a list that changes under the lock, and is read inside a read section. */
#ifndef ROOST_CODE_LISTENER_H
#define ROOST_CODE_LISTENER_H

#include "code/store.h"

#include <roost/listener.h>

void listeners_tell_resolved(code_store *store, const roost_invocation *call, uintptr_t target);

/* The first notes, under the lock, that a record is retired. The second tells of all such, without
 * it. */
void listeners_note_retired(code_store *store, const roost_code *code);
void listeners_tell_retired(code_store *store);

/* The caller of these two is in a read section. */
void listeners_tell_reclaimed(code_store *store, const roost_code *code);
void listeners_tell_unloaded(code_store *store, const roost_domain *domain);

/* Removes them all. The lock is held. */
void listeners_remove(code_store *store);

#endif
