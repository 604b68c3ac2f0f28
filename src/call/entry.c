/* Lazy entries. The stub never changes: it jumps through a cell in the data pages beside it, and
 * the roost_entry is that cell with what its resolver needs. */
#include "arch/arch.h"
#include "base/options.h"
#include "base/window.h"
#include "code/store.h"
#include "code/unit.h"

#include <roost/entry.h>

#include <errno.h>

#define STUB_SIZE ((ARCH_ENTRY_SIZE + ROOST_GRANULE - 1) / ROOST_GRANULE * ROOST_GRANULE)

struct roost_entry {
    lazy_cell cell;
    roost_resolver resolver;
    void *user;
    uintptr_t address;
    roost_method method;
    code_store *store;
};

static uintptr_t unbound_target(const roost_entry *entry)
{
    return arch_entry_unbound(entry->address, &entry->cell);
}

static uintptr_t run_resolver(roost_entry *entry)
{
    /* An answer that was begun before a roost_entry_bind may be out of date, and must not last. */
    const uint64_t generation = atomic_load(&entry->cell.generation); /* pairs with the add there */
    uintptr_t target = 0;
    if (entry->resolver(entry, entry->user, &target) != ROOST_OK || target == 0) {
        return target != 0 ? target : (uintptr_t)arch_return_zero;
    }
    if (!arch_exchange_target(&entry->cell, unbound_target(entry), generation, target)) {
        const uintptr_t current = roost_entry_target(entry);
        return current != 0 ? current : target;
    }
    roost_counter_add(&entry->store->counters.own[COUNTER_RESOLUTIONS], 1);
    return target;
}

/* Called by the trampoline. Returns where the call goes. */
static uintptr_t resolve(lazy_cell *cell)
{
    roost_entry *entry = CONTAINER_OF(cell, roost_entry, cell);
    const int callers_errno = errno;
    uintptr_t target = roost_entry_target(entry);
    if (target == 0) {
        target = run_resolver(entry);
    }
    errno = callers_errno;
    return target;
}

static roost_status publish(roost_domain *domain, const roost_entry_options *options,
                            heap_block block)
{
    const roost_allocator *allocator = &domain->store->allocator;
    uint8_t stub[STUB_SIZE];
    memset(stub, ARCH_TRAP_BYTE, sizeof stub);
    arch_write_entry(stub, block.code, (const lazy_cell *)block.data);

    record_draft draft = {.size = ARCH_ENTRY_SIZE};
    publication published = {domain, block, .bytes = stub, .drafts = &draft, .draft_count = 1};
    buffer pool = {0};
    roost_status status =
        description_write(&pool, allocator,
                          ROOST_OPTIONS(roost_code_info, .name = options->name,
                                        .method = options->method, .user = options->user),
                          &draft.described);
    if (status == ROOST_OK) {
        draft.described.kind = ROOST_CODE_ENTRY;
        published.unit = unit_create(allocator, block,
                                     &(const unit_contents){&draft, 1, .pool = buffer_span(&pool)});
        status = published.unit ? store_publish(&published) : fail_memory();
    }
    if (status != ROOST_OK) {
        unit_destroy(published.unit, allocator);
    }
    buffer_release(&pool, allocator);
    return status;
}

roost_status roost_entry_create(roost_domain *domain, const roost_entry_options *options,
                                roost_entry **entry)
{
    roost_entry_options given;
    roost_status status = OPTIONS_READ(roost_entry_options, &given, options);
    if (status != ROOST_OK) {
        return status;
    }
    if (!given.resolver) {
        return fail(ROOST_ERROR_ARGUMENT, "an entry needs a resolver");
    }
    const heap_request request = {STUB_SIZE, ROOST_GRANULE,
                                  align_up(sizeof(roost_entry), ROOST_GRANULE), ROOST_GRANULE,
                                  .window = window_open(given.window)};
    heap_block block;
    status = store_take(domain->store, &request, &block);
    if (status != ROOST_OK) {
        return status;
    }
    roost_entry *fresh = (roost_entry *)block.data;
    *fresh = (roost_entry){{0, 0, arch_trampoline(), resolve},
                           given.resolver,
                           given.user,
                           block.code,
                           given.method,
                           domain->store};
    roost_entry_bind(fresh, 0);
    status = publish(domain, &given, block);
    if (status == ROOST_OK) {
        *entry = fresh;
    } else {
        store_give_back(domain->store, block);
    }
    return status;
}

void roost_entry_destroy(roost_entry *entry)
{
    if (!entry) {
        return;
    }
    code_store *store = entry->store;
    lock_acquire(&store->lock);
    store_retire_unit(store, record_of(range_index_find(&store->index, entry->address)));
    store_reclaim(store);
    lock_release(&store->lock);
}

uintptr_t roost_entry_address(const roost_entry *entry)
{
    return entry->address;
}

roost_method roost_entry_method(const roost_entry *entry)
{
    return entry->method;
}

uintptr_t roost_entry_target(const roost_entry *entry)
{
    /* Pairs with the stores in roost_entry_bind and run_resolver. */
    const uintptr_t target = atomic_load_explicit(&entry->cell.target, memory_order_acquire);
    return target == unbound_target(entry) ? 0 : target;
}

void roost_entry_bind(roost_entry *entry, uintptr_t target)
{
    atomic_fetch_add(&entry->cell.generation, 1); /* pairs with the load in run_resolver */
    /* Pairs with the load in roost_entry_target. */
    atomic_store_explicit(&entry->cell.target, target != 0 ? target : unbound_target(entry),
                          memory_order_release);
}
