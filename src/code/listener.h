/* A runtime's listeners: a list that changes under the lock, and is read inside a read section. */
#ifndef ROOST_CODE_LISTENER_H
#define ROOST_CODE_LISTENER_H

#include "code/store.h"

#include <roost/listener.h>

void listeners_tell_resolved(code_store *store, const roost_invocation *call, uintptr_t target);

/* Removes them all. The lock is held. */
void listeners_retire(code_store *store);

#endif
