/* Giving an image's modules and imports their numbers. */
#include "image/assembly.h"
#include "meta/inliner_table.h"

static int compare_modules(const void *left, const void *right)
{
    const module_record *a = *(const module_record *const *)left;
    const module_record *b = *(const module_record *const *)right;
    return inliner_module_compare((inliner_module){a->name, &a->id},
                                  (inliner_module){b->name, &b->id});
}

static void gather_modules(assembly *whole, const piece *source, word_set *used)
{
    for (size_t i = 0; i < PART_COUNT_OF(uintptr_t, source, PART_MODULES); i++) {
        assembly_had_memory(whole, word_set_add(used, whole->allocator,
                                                PART_ITEMS(uintptr_t, source, PART_MODULES)[i],
                                                &(uintptr_t){0}));
    }
}

void number_modules(assembly *whole)
{
    code_store *store = whole->writer->store;
    word_set used = {0};
    for (const piece *each = atomic_load(&whole->writer->newest); each; each = each->older) {
        gather_modules(whole, each, &used);
    }
    const size_t count = word_set_count(&used);
    const module_record **records = (const module_record **)(void *)assembly_append(
        whole, &whole->modules, NULL, count * sizeof(uintptr_t));
    lock_acquire(&store->lock);
    for (size_t i = 0; records && i < count; i++) {
        records[i] =
            module_at(&store->modules, (roost_module)BUFFER_ITEMS(uintptr_t, &used.words)[i]);
    }
    lock_release(&store->lock);
    word_set_release(&used, whole->allocator);
    sort_items(&whole->modules, sizeof(uintptr_t), compare_modules);
    for (size_t i = 0; records && i < count && records[i]; i++) {
        const module_row row = {
            assembly_string(whole, records[i]->name, strlen(records[i]->name) + 1), records[i]->id};
        assembly_append(whole, &whole->sections[IMAGE_MODULES], &row, sizeof row);
        assembly_had_memory(
            whole, map_add(&whole->module_numbers, whole->allocator, records[i]->number, i + 1));
    }
}

roost_method member_method(const assembly *whole, const member *owner, roost_method method)
{
    if (method.module != 0) {
        method.module = (roost_module)map_get(
            &whole->module_numbers,
            PART_ITEMS(uintptr_t, owner->source, PART_MODULES)[method.module - 1]);
    }
    return method;
}

/* One piece's import. */
typedef struct import_use {
    import_row row; /* with no name or signature yet */
    byte_span key;
    uint32_t *number;
    bool is_early;
} import_use;

static int compare_targets(const import_use *a, const import_use *b)
{
    int order = compare_words(a->row.kind, b->row.kind);
    order = order != 0 ? order : compare_words(a->row.module, b->row.module);
    order = order != 0 ? order : strcmp((const char *)a->key.bytes, (const char *)b->key.bytes);
    return order != 0 ? order : compare_words(a->row.number, b->row.number);
}

/* An entry may have got its signature after some units were added, so one that has it comes first.
 */
static int compare_uses(const void *left, const void *right)
{
    const import_use *a = left;
    const import_use *b = right;
    int order = compare_targets(a, b);
    order = order != 0 ? order : compare_words(b->key.size, a->key.size);
    return order != 0 ? order : memcmp(a->key.bytes, b->key.bytes, a->key.size);
}

static void gather_uses(assembly *whole, buffer *uses)
{
    size_t total = 0;
    for (const piece *each = atomic_load(&whole->writer->newest); each; each = each->older) {
        total += PART_COUNT_OF(piece_import, each, PART_IMPORTS);
    }
    uint32_t *numbers = (uint32_t *)(void *)assembly_append(whole, &whole->import_numbers, NULL,
                                                            total * sizeof *numbers);
    for (piece_kind kind = 0; numbers && kind < PIECE_KIND_COUNT; kind++) {
        for (size_t i = 0; i < MEMBER_COUNT(whole, kind); i++) {
            member *owner = &MEMBERS(whole, kind)[i];
            const piece *source = owner->source;
            owner->imports = numbers;
            for (size_t j = 0; j < PART_COUNT_OF(piece_import, source, PART_IMPORTS); j++) {
                const piece_import *own = &PART_ITEMS(piece_import, source, PART_IMPORTS)[j];
                const import_use use = {
                    {own->kind, 0,
                     member_method(whole, owner, (roost_method){own->module, 0}).module,
                     own->number, 0, own->has_cell},
                    {source->parts[PART_KEYS].bytes + own->key, own->key_size},
                    numbers++,
                    kind == PIECE_POINTER || source->facts.row.is_placed};
                assembly_append(whole, uses, &use, sizeof use);
            }
        }
    }
}

/* Writes the import that the uses of one target stand for, if it is this early. */
static void write_import(assembly *whole, const import_use *uses, size_t count, bool wants_early)
{
    import_row row = uses->row;
    bool is_early = false;
    for (size_t i = 0; i < count; i++) {
        is_early |= uses[i].is_early;
        row.has_cell |= uses[i].row.has_cell;
    }
    if (is_early != wants_early) {
        return;
    }
    buffer *rows = &whole->sections[IMAGE_IMPORTS];
    for (size_t i = 0; i < count; i++) {
        *uses[i].number = (uint32_t)BUFFER_COUNT(import_row, rows);
    }
    const size_t name_size = strlen((const char *)uses->key.bytes) + 1;
    row.name = uses->key.size > 1 ? assembly_string(whole, uses->key.bytes, uses->key.size) : 0;
    row.signature = uses->key.size > name_size ? row.name + (uint32_t)name_size : 0;
    assembly_append(whole, rows, &row, sizeof row);
    whole->header.early_imports += is_early;
}

void number_imports(assembly *whole)
{
    buffer gathered = {0};
    gather_uses(whole, &gathered);
    sort_items(&gathered, sizeof(import_use), compare_uses);
    const import_use *uses = BUFFER_ITEMS(import_use, &gathered);
    const size_t count = BUFFER_COUNT(import_use, &gathered);
    for (int is_early = 1; is_early >= 0; is_early--) {
        for (size_t first = 0, end = 0; first < count; first = end) {
            while (end < count && compare_targets(&uses[first], &uses[end]) == 0) {
                end++;
            }
            write_import(whole, uses + first, end - first, is_early);
        }
    }
    buffer_release(&gathered, whole->allocator);
}
