/* A call between the trampoline and its stub's handler. */
#ifndef ROOST_CALL_INVOCATION_H
#define ROOST_CALL_INVOCATION_H

#include "call/stub.h"

struct invocation {
    roost_invocation shown;
    pending_call *pending; /* these two are NULL if it only tells listeners of a call from C */
    stub *origin;

    /* While an interceptor runs: see intercept.c. */
    uint8_t *result_vectors;
    bool has_result_vectors;
    bool sets_errno;
};

static inline invocation *invocation_of(roost_invocation *call)
{
    return CONTAINER_OF(call, invocation, shown);
}

static inline code_store *invocation_store(const invocation *call)
{
    return store_of(call->shown.runtime);
}

static inline invocation invocation_from_c(roost_code_kind kind, roost_domain *domain)
{
    return (invocation){
        .shown = {.kind = kind, .runtime = roost_domain_runtime(domain), .domain = domain}};
}

/* Every stub's `resolve`. */
uintptr_t invocation_run(pending_call *pending);

/* Runs a resolver until it gives an answer that is not stale, or the same one again. Code that is
 * retired after that may still take this call, because the thread reaches no safepoint before it
 * does. */
roost_status invocation_ask(invocation *call, roost_resolver resolver, void *user,
                            uintptr_t *target);

/* Tells the client of a failure, and returns the target that it gives, or zero. */
uintptr_t invocation_fail(invocation *call, roost_status status);

/* The same, but in place of zero it gives a target that returns zero. */
uintptr_t invocation_recover(invocation *call, roost_status status);

/* Counts an answer that was kept, and tells the listeners. No lock is held. */
void invocation_announce(const invocation *call, uintptr_t target);

/* Clears the vector registers in which C returns results. */
void vector_results_clear(uint8_t *vectors);

/* Gives the target with which the call returns the pending call's `results`. */
uintptr_t invocation_return(const invocation *call);

/* The handlers of a stub whose target has been freed, and of one that a null receiver reached. */
roost_status fail_target_gone(invocation *call, uintptr_t *target);
roost_status fail_null_receiver(invocation *call, uintptr_t *target);

#endif
