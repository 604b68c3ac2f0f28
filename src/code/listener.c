/* Adding, telling and removing listeners. */
#include "code/listener.h"

#include "base/options.h"

#include <roost/lookup.h>

struct roost_listener {
    _Atomic(roost_listener *) next; /* stays when it is removed, for readers that stand in it */
    roost_listener_options options;
    code_store *store;
    retiree retirement;
};

static void reclaim(code_store *store, retiree *self)
{
    release(&store->lock.allocator, CONTAINER_OF(self, roost_listener, retirement),
            sizeof(roost_listener));
}

/* Every access to a link is sequentially consistent: a reader's load pairs with the store that
 * linked the listener, and with the fence in read_sections_advance. */
static _Atomic(roost_listener *) *link_to(code_store *store, const roost_listener *listener)
{
    _Atomic(roost_listener *) *link = &store->listeners;
    while (atomic_load(link) != listener) {
        link = &atomic_load(link)->next;
    }
    return link;
}

roost_status roost_listener_add(roost_runtime *runtime, const roost_listener_options *options,
                                roost_listener **listener)
{
    code_store *store = store_of(runtime);
    roost_listener_options given;
    const roost_status status = OPTIONS_READ(roost_listener_options, &given, options);
    if (status != ROOST_OK) {
        return status;
    }
    roost_listener *fresh = allocate(&store->allocator, sizeof *fresh);
    if (!fresh) {
        return fail_memory();
    }
    *fresh = (roost_listener){.options = given, .store = store, .retirement.reclaim = reclaim};
    lock_acquire(&store->lock);
    atomic_store(link_to(store, NULL), fresh);
    lock_release(&store->lock);
    *listener = fresh;
    return ROOST_OK;
}

static void retire(roost_listener *listener)
{
    atomic_store(link_to(listener->store, listener), atomic_load(&listener->next));
    store_retire_other(listener->store, &listener->retirement);
}

void roost_listener_remove(roost_listener *listener)
{
    if (!listener) {
        return;
    }
    code_store *store = listener->store;
    lock_acquire(&store->lock);
    retire(listener);
    store_reclaim(store);
    lock_release(&store->lock);
}

void listeners_retire(code_store *store)
{
    while (atomic_load(&store->listeners)) {
        retire(atomic_load(&store->listeners));
    }
}

void listeners_tell_resolved(code_store *store, const roost_invocation *call, uintptr_t target)
{
    if (!atomic_load(&store->listeners)) {
        return;
    }
    roost_reader reader;
    roost_read_begin(call->runtime, &reader);
    for (const roost_listener *listener = atomic_load(&store->listeners); listener;
         listener = atomic_load(&listener->next)) {
        if (listener->options.resolved) {
            listener->options.resolved(listener->options.user, call, target);
        }
    }
    roost_read_end(&reader);
}
