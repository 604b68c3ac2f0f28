/* A listener hears of what a runtime does. Its functions run on the thread that did it, with no
 * lock held but inside a read section. They must return, and must not let objects move. */
#ifndef ROOST_LISTENER_H
#define ROOST_LISTENER_H

#include <roost/invocation.h>

ROOST_BEGIN_DECLARATIONS

typedef struct roost_listener_options {
    size_t struct_size;
    /* A call has bound an entry, a slot or a key to `target`; has filled a context's slot with that
     * value; or has made a class ready, and then `target` is zero. */
    void (*resolved)(void *user, const roost_invocation *call, uintptr_t target);
    void *user;

    /* A unit has been retired, or has become invalid, which roost_code_life tells apart. It gives
     * each record that is not freed first, on this thread or on another that retires code
     * meanwhile. */
    void (*retired)(void *user, const roost_code *code);

    /* roost_reclaim has freed a unit, of which it gives each record; or has destroyed a retired
     * domain, with its descendants and their code. The world is stopped. */
    void (*reclaimed)(void *user, const roost_code *code);
    void (*unloaded)(void *user, const roost_domain *domain);
} roost_listener_options;

/* Adds a listener, which lasts until it is removed or the runtime is destroyed. Thread-safe. */
roost_status roost_listener_add(roost_runtime *runtime, const roost_listener_options *options,
                                roost_listener **listener);

/* Removes a listener. Other threads may still be in it until roost_runtime_synchronise returns.
 * NULL is ignored. Thread-safe. */
void roost_listener_remove(roost_listener *listener);

ROOST_END_DECLARATIONS

#endif
