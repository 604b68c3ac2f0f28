/* Calls that depend on the receiver's type. A dispatcher knows where objects keep their types and
 * types their slots, and asks one resolver for each pair of a type and a method, once.
 *
 *     The caller does                                       The resolver sees the kind, and reads
 *     call slots[slot]                                      ROOST_CODE_VIRTUAL     type, slot
 *     key register = key; call table[key % table_size]      ROOST_CODE_TABLE       type, key
 *     key register = &cache; call cache.stub                ROOST_CODE_CACHE       type, key
 *     key register = key; call the interface stub           ROOST_CODE_INTERFACE   type, key
 *     key register = instantiation; call its generic stub   ROOST_CODE_GENERIC     type, slot, key
 *
 * The middle three are interface calls, and share their answers. The first two of them can also
 * show as the third. A delegate shows as the call that it makes.
 *
 * A type is an address of the client's that does not move, and a key is any 64 bits. The callee
 * finds the key in the key register, which a virtual call leaves alone. A receiver is an object or
 * zero; zero fails with ROOST_ERROR_NULL, unless the caller has faulted on it first. Where a type
 * lacks a method or an interface, the resolver fails, by convention with ROOST_ERROR_MISSING. */
#ifndef ROOST_DISPATCH_H
#define ROOST_DISPATCH_H

#include <roost/invocation.h>
#include <roost/site.h>

ROOST_BEGIN_DECLARATIONS

#define ROOST_MAX_SLOTS 65536           /* of a type, of a context, and generic slots */
#define ROOST_MAX_TYPE_OFFSET (1 << 30) /* of its slots and its table, either way */
#define ROOST_MAX_TABLE_SIZE 256        /* positions in an interface table */

typedef struct roost_dispatcher_options {
    size_t struct_size;
    roost_resolver resolver; /* required */
    void *user;
    const roost_signature *signature; /* if one fits every call; otherwise the resolver sets it */

    roost_register receiver; /* default: that of C's first argument, rdi or x0 */
    roost_register key;      /* default: the static chain, r10 or x18 */

    /* An object keeps its type in `type_bits` bits, from `type_low_bit` up, of the word at
     * `type_offset`. The type is type_base + (those bits << type_shift). If they lie in the low
     * half, only that is read. All zeros means a pointer at the start of the object. */
    int32_t type_offset;
    uint8_t type_low_bit;
    uint8_t type_bits;
    uint8_t type_shift;
    uintptr_t type_base;

    /* A type's slots are an array of addresses at `slots_offset`, or at the address stored there.
     */
    int32_t slots_offset;
    bool slots_indirect;

    /* A type's interface table is `table_size` addresses at `table_offset`. A prime size suits keys
     * that are pointers. With size zero, types have none. */
    int32_t table_offset;
    uint32_t table_size;
} roost_dispatcher_options;

/* Creates a dispatcher, which lasts as long as its domain. Its stubs lie there, and its types and
 * callers must be in domains that see it. Thread-safe. */
roost_status roost_dispatcher_create(roost_domain *domain, const roost_dispatcher_options *options,
                                     roost_dispatcher **dispatcher);

/* Fills a new type's first `slot_count` slots and its interface table with unresolved stubs. From
 * then on Roost writes to them whenever a method is resolved or retargeted, so a subtype is
 * prepared too, and never copied. The type's memory must last until the type is forgotten, or
 * `domain` is destroyed, which forgets it. A type that is used without this belongs to the
 * dispatcher's domain. Gives ROOST_ERROR_STATE if the type is known already. Thread-safe. */
roost_status roost_type_prepare(roost_dispatcher *dispatcher, roost_domain *domain, uintptr_t type,
                                uint32_t slot_count);

/* Makes every call on this type resolve again, for when its methods have changed. Resolvers that
 * are running meanwhile bind nothing. Until the next call on it, indirect slots can then be moved
 * to a longer array. Needs no memory. Thread-safe. */
void roost_type_unbind(roost_dispatcher *dispatcher, uintptr_t type);

/* Forgets a type and frees its thunks, so that its address can go to another. The caller vouches
 * that no call on it is under way. About 130 bytes stay for each key that was called on it,
 * until roost_reclaim; or, if a cache has held that key, until the dispatcher ends. Needs no
 * memory. Thread-safe.
 */
void roost_type_forget(roost_dispatcher *dispatcher, uintptr_t type);

/* Gives the stub that this slot holds in every type while it is unresolved. Storing it in a slot
 * has that resolve again. It writes to that slot of any type for which the resolver succeeds.
 * Thread-safe. */
roost_status roost_virtual_stub(roost_dispatcher *dispatcher, uint32_t slot, uintptr_t *address);

/* The stub that finds any interface method in the dispatcher's hash table. Signal-safe. */
uintptr_t roost_interface_stub(const roost_dispatcher *dispatcher);

/* Gives the stub for one generic method, which finds its code by type and instantiation. `slot` is
 * the client's number for the method. The stub can be called directly, or stored in a slot of each
 * type that has the method. Thread-safe. */
roost_status roost_generic_stub(roost_dispatcher *dispatcher, uint32_t slot, uintptr_t *address);

/* The cache of one interface call site. It remembers the first type that it meets, and goes to the
 * hash table for good at the second. It lies in any writable memory, and needs no freeing. */
typedef struct roost_cache {
    uintptr_t stub; /* what the site calls */
    uintptr_t opaque[3];
} roost_cache;

typedef enum roost_cache_state {
    ROOST_CACHE_UNRESOLVED = 0,
    ROOST_CACHE_ONE_TYPE = 1,
    ROOST_CACHE_SHARED = 2
} roost_cache_state;

/* Makes an unresolved cache, before any call goes through it. Signal-safe. */
void roost_cache_init(const roost_dispatcher *dispatcher, uint64_t key, roost_cache *cache);

/* How far a cache has come. For one type, it stores that in `*type` unless `type` is NULL: a
 * profile for an optimising compiler. While that type is unbound or forgotten, the cache counts as
 * unresolved. Signal-safe. */
roost_cache_state roost_cache_state_of(const roost_dispatcher *dispatcher, const roost_cache *cache,
                                       uintptr_t *type);

/* These append a whole call, after which the selected section ends at the return address. `flags`
 * is a set of roost_site_flag. The first two return the instruction that faults on a null receiver,
 * for roost_builder_fault_site; if they are nullable, the call fails in the interface stub instead,
 * and its key may mean nothing. The last adds a cache to the data, and returns its label. A client
 * may emit the same by itself. Errors are the builder's. One thread. */
roost_position roost_builder_virtual_call(roost_builder *builder,
                                          const roost_dispatcher *dispatcher, uint32_t slot,
                                          uint32_t flags);
roost_position roost_builder_table_call(roost_builder *builder, const roost_dispatcher *dispatcher,
                                        uint64_t key, uint32_t flags);
roost_label roost_builder_cached_call(roost_builder *builder, const roost_dispatcher *dispatcher,
                                      uint64_t key, uint32_t flags);

ROOST_END_DECLARATIONS

#endif
