/* Numbering modules by name and id. */
#include "code/store.h"

typedef struct module_record {
    struct module_record *next; /* with the same hash */
    roost_module number;
    roost_module_id id;
    char name[];
} module_record;

static size_t footprint(const char *name)
{
    return sizeof(module_record) + strlen(name) + 1;
}

static uint64_t hash_of(const module_record *module)
{
    const uint64_t hash = hash_bytes(HASH_SEED, module->id.bytes, sizeof module->id.bytes);
    return hash_bytes(hash, (const uint8_t *)module->name, strlen(module->name));
}

/* Finds the module that equals `fresh`, or else adds `fresh`. */
static roost_status intern(module_table *table, const roost_allocator *allocator,
                           module_record *fresh, uint64_t hash, const module_record **found)
{
    module_record *first = (module_record *)map_get(&table->by_hash, hash);
    for (*found = first; *found; *found = (*found)->next) {
        if (memcmp(&(*found)->id, &fresh->id, sizeof fresh->id) == 0 &&
            strcmp((*found)->name, fresh->name) == 0) {
            return ROOST_OK;
        }
    }
    if (module_count(table) == ROOST_MAX_MODULES) {
        return roost_fail(ROOST_ERROR_LIMIT, "a runtime is limited to %u modules",
                          ROOST_MAX_MODULES);
    }
    if (!buffer_reserve(&table->modules, allocator, sizeof(uintptr_t)) ||
        (!first && !map_add(&table->by_hash, allocator, hash, (uintptr_t)fresh))) {
        return fail_memory();
    }
    if (first) {
        fresh->next = first->next;
        first->next = fresh;
    }
    buffer_append(&table->modules, allocator, &fresh, sizeof(uintptr_t));
    fresh->number = (roost_module)module_count(table);
    *found = fresh;
    return ROOST_OK;
}

roost_status roost_module_intern(roost_runtime *runtime, const char *name,
                                 const roost_module_id *id, roost_module *module)
{
    code_store *store = store_of(runtime);
    module_record *fresh = allocate(&store->allocator, footprint(name));
    if (!fresh) {
        return fail_memory();
    }
    *fresh = (module_record){.id = id ? *id : (roost_module_id){{0}}};
    memcpy(fresh->name, name, strlen(name) + 1);
    const uint64_t hash = hash_of(fresh);

    const module_record *found;
    roost_status status;
    lock_acquire(&store->lock);
    do {
        status = intern(&store->modules, &store->lock.allocator, fresh, hash, &found);
    } while (lock_retry(&store->lock, status));
    lock_release(&store->lock);

    if (status == ROOST_OK) {
        *module = found->number;
    }
    if (found != fresh) {
        release(&store->allocator, fresh, footprint(name));
    }
    return status;
}

static const module_record *module_numbered(roost_runtime *runtime, roost_module number)
{
    code_store *store = store_of(runtime);
    lock_acquire(&store->lock);
    const module_record *module =
        number != 0 && number <= module_count(&store->modules)
            ? BUFFER_ITEMS(module_record *, &store->modules.modules)[number - 1]
            : NULL;
    lock_release(&store->lock);
    return module;
}

const char *roost_module_name(roost_runtime *runtime, roost_module module)
{
    const module_record *found = module_numbered(runtime, module);
    return found ? found->name : NULL;
}

const roost_module_id *roost_module_identity(roost_runtime *runtime, roost_module module)
{
    const module_record *found = module_numbered(runtime, module);
    return found ? &found->id : NULL;
}

void modules_destroy(module_table *table, const roost_allocator *allocator)
{
    for (size_t i = 0; i < module_count(table); i++) {
        module_record *module = BUFFER_ITEMS(module_record *, &table->modules)[i];
        release(allocator, module, footprint(module->name));
    }
    buffer_release(&table->modules, allocator);
    map_release(&table->by_hash, allocator);
}
