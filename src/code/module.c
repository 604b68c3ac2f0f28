/* Numbering modules by name and id. */
#include "code/store.h"

static size_t footprint(const char *name)
{
    return sizeof(module_record) + strlen(name) + 1;
}

static uint64_t hash_of_name(const char *name)
{
    return hash_bytes(HASH_SEED, (const uint8_t *)name, strlen(name));
}

static uint64_t hash_of(const char *name, const roost_module_id *id)
{
    return hash_bytes(hash_of_name(name), id->bytes, sizeof id->bytes);
}

bool module_name_is_known(const module_table *table, const char *name)
{
    return map_get(&table->names, hash_of_name(name)) != 0;
}

const module_record *module_find(const module_table *table, const char *name,
                                 const roost_module_id *id)
{
    const module_record *module = (module_record *)map_get(&table->by_hash, hash_of(name, id));
    while (module &&
           (memcmp(&module->id, id, sizeof *id) != 0 || strcmp(module->name, name) != 0)) {
        module = module->next;
    }
    return module;
}

/* Finds the module that equals `fresh`, or else adds `fresh`. */
static roost_status intern(module_table *table, const roost_allocator *allocator,
                           module_record *fresh, uint64_t hash, const module_record **found)
{
    *found = module_find(table, fresh->name, &fresh->id);
    if (*found) {
        return ROOST_OK;
    }
    module_record *first = (module_record *)map_get(&table->by_hash, hash);
    if (module_count(table) == ROOST_MAX_MODULES) {
        return roost_fail(ROOST_ERROR_LIMIT, "a runtime is limited to %u modules",
                          ROOST_MAX_MODULES);
    }
    const uint64_t name = hash_of_name(fresh->name);
    const bool has_new_name = map_get(&table->names, name) == 0;
    if (!buffer_reserve(&table->modules, allocator, sizeof(uintptr_t)) ||
        (has_new_name && !map_add(&table->names, allocator, name, true))) {
        return fail_memory();
    }
    if (!first && !map_add(&table->by_hash, allocator, hash, (uintptr_t)fresh)) {
        if (has_new_name) {
            map_remove(&table->names, name);
        }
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
    const uint64_t hash = hash_of(name, &fresh->id);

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
    const module_record *module = module_at(&store->modules, number);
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
    map_release(&table->names, allocator);
}
