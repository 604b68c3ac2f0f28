/* Keeping every holder's place in step with what it is bound to. */
#include "call/holder.h"

#include "call/site.h"
#include "call/stub.h"

static holder *holder_at(const chain_link *link)
{
    return link ? CONTAINER_OF(link, holder, link) : NULL;
}

static holder *first_holder_of(code_store *store, const roost_code *record)
{
    return holder_at(chain_first(&calls_of(store)->holders, (uintptr_t)record));
}

static uintptr_t destination(const holder *self)
{
    const uintptr_t bound = holder_target(self);
    const roost_code *record = (const roost_code *)self->link.key;
    if (self->kind != HOLDER_ENTRY && record && record->range.start == bound &&
        kind_is_own_stub(record_kind(record))) {
        const holder *followed = &stub_of(record)->onward;
        if (followed->kind == HOLDER_ENTRY && holder_target(followed) != 0) {
            return holder_target(followed);
        }
    }
    return bound != 0 ? bound : self->fallback;
}

/* A site may drop itself here. */
static void write_place(code_store *store, holder *self)
{
    if (self->kind == HOLDER_BRANCH) {
        site_lead(store, self, destination(self));
    } else if (self->place != 0) {
        /* Pairs with the load in roost_entry_target, and with those of machine code. */
        atomic_store_explicit((_Atomic uintptr_t *)self->place, destination(self),
                              memory_order_release);
    }
}

void holders_expect(code_store *store, size_t count)
{
    chain_table_populate(&calls_of(store)->holders, count, &store->lock);
}

void holder_bind(code_store *store, holder *self, uintptr_t target)
{
    const roost_code *record =
        target != 0 ? record_of(range_index_find(&store->index, target)) : NULL;
    chain_remove(&self->link);
    atomic_store_explicit(&self->bound, target,
                          memory_order_release); /* pairs with holder_target */
    if (record) {
        chain_add(&calls_of(store)->holders, &self->link, (uintptr_t)record);
    }
    write_place(store, self);
    if (self->kind != HOLDER_ENTRY) {
        return;
    }
    for (holder *follower = first_holder_of(store, CONTAINER_OF(self, stub, onward)->record);
         follower;) {
        holder *next = holder_at(chain_next(&follower->link));
        write_place(store, follower);
        follower = next;
    }
}

void holder_drop(holder *self)
{
    chain_remove(&self->link);
    atomic_store_explicit(&self->bound, 0, memory_order_relaxed);
}

void holder_destroy(code_store *store, holder *self)
{
    holder_drop(self);
    calls_of(store)->holders.population--;
}

void holders_release(code_store *store, const roost_code *record)
{
    /* Wrappers that have lost their targets, by links that they no longer need. */
    chain_link *useless = NULL;
    while (record) {
        for (holder *self; (self = first_holder_of(store, record));) {
            holder_bind(store, self, 0);
            if (self->kind == HOLDER_STUB) {
                self->link.next = useless;
                useless = &self->link;
            }
        }
        record = NULL;
        if (useless) {
            stub *wrapper = CONTAINER_OF(holder_at(useless), stub, onward);
            useless = useless->next;
            stub_uncache(store, wrapper); /* other code may take the address that its key names */
            record = wrapper->record;
        }
    }
}

bool holders_settle(code_store *store)
{
    call_state *calls = calls_of(store);
    if (UNLIKELY(calls->has_stuck_sites)) {
        calls->has_stuck_sites = false;
        for (chain_link *link = chain_table_next(&calls->holders, NULL); link;) {
            chain_link *next = chain_table_next(&calls->holders, link);
            write_place(store, holder_at(link));
            link = next;
        }
    }
    if (calls->fence_due) {
        calls->fence_due = false;
        heap_fence(&store->heap);
    }
    return !calls->has_stuck_sites;
}

static bool is_in_step(code_store *store, const holder *self)
{
    if (self->link.key !=
        (uintptr_t)record_of(range_index_find(&store->index, holder_target(self)))) {
        return false;
    }
    if (self->kind == HOLDER_BRANCH) {
        return site_is_sound(store, self, destination(self));
    }
    return self->place == 0 || atomic_load((_Atomic uintptr_t *)self->place) == destination(self);
}

roost_status holders_verify(code_store *store)
{
    roost_status status = ROOST_OK;
    lock_acquire(&store->lock);
    for (const chain_link *link = NULL;
         status == ROOST_OK && (link = chain_table_next(&calls_of(store)->holders, link));) {
        if (!is_in_step(store, holder_at(link))) {
            status =
                roost_fail(ROOST_ERROR_CORRUPT, "the slot or site at %#zx does not lead to %#zx",
                           (size_t)holder_at(link)->place, (size_t)holder_target(holder_at(link)));
        }
    }
    lock_release(&store->lock);
    return status;
}
