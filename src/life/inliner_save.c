/* Saving a runtime's inliners, and printing what was saved. Pairs and modules are copied under the
 * lock. Then the modules in use are renumbered by name and id, and the pairs sorted, so that the
 * bytes owe nothing to the order in which either arrived. */
#include "base/error.h"
#include "builder/listing.h"
#include "life/inliners.h"
#include "life/life.h"
#include "meta/inliner_writer.h"

#include <roost/inliners.h>

#include <inttypes.h>

typedef struct module_use {
    const module_record *record;
    roost_module saved; /* its number in the table, or zero if no pair has it */
    bool is_chosen;
} module_use;

/* Both are sorted the same way. */
typedef union draft_item {
    inliner_row row;
    module_use module;
} draft_item;

typedef struct table_draft {
    buffer rows;
    buffer modules; /* by number less one */
} table_draft;

typedef bool item_order(const draft_item *a, const draft_item *b);

static inliner_module identify(const module_record *record)
{
    return (inliner_module){record->name, &record->id};
}

static bool row_precedes(const draft_item *a, const draft_item *b)
{
    return inliner_row_precedes(&a->row, &b->row);
}

static bool name_precedes(const draft_item *a, const draft_item *b)
{
    return inliner_module_compare(identify(a->module.record), identify(b->module.record)) < 0;
}

static bool number_precedes(const draft_item *a, const draft_item *b)
{
    return a->module.record->number < b->module.record->number;
}

/* Heapsort: the first turns build the heap, and the others empty it. */
static OUT_OF_LINE void sort_items(buffer *array, item_order *precedes)
{
    draft_item *items = BUFFER_ITEMS(draft_item, array);
    size_t count = BUFFER_COUNT(draft_item, array);
    for (size_t top = count / 2; count > 1;) {
        const size_t from = top != 0 ? --top : --count;
        const draft_item sinking = items[from];
        size_t at = top;
        items[from] = items[at];
        for (size_t child; (child = 2 * at + 1) < count; at = child) {
            child += child + 1 < count && precedes(&items[child], &items[child + 1]);
            if (!precedes(&sinking, &items[child])) {
                break;
            }
            items[at] = items[child];
        }
        items[at] = sinking;
    }
}

static OUT_OF_LINE bool push(buffer *array, code_store *store, draft_item item)
{
    return buffer_append(array, &store->lock.allocator, &item, sizeof item);
}

/* Pairs and modules never go, so a retry carries on where the last attempt stopped. */
static roost_status copy_map(table_draft *draft, code_store *store)
{
    const inliner_map *own = inliners_of(store);
    for (size_t i = BUFFER_COUNT(draft_item, &draft->rows); i < own->count; i++) {
        const inliner_pair pair = own->entries[i].pair;
        if (!push(&draft->rows, store, (draft_item){.row = {pair.inlinee, pair.inliner}})) {
            return fail_memory();
        }
    }
    for (size_t i = BUFFER_COUNT(draft_item, &draft->modules); i < module_count(&store->modules);
         i++) {
        const module_record *record = module_at(&store->modules, (roost_module)i + 1);
        if (!push(&draft->modules, store, (draft_item){.module = {.record = record}})) {
            return fail_memory();
        }
    }
    return ROOST_OK;
}

static module_use *use_of(const table_draft *draft, roost_module number)
{
    return &BUFFER_ITEMS(draft_item, &draft->modules)[number - 1].module;
}

/* Keeps the rows whose inliners are in `chosen`, and marks their modules as saved. */
static roost_status choose_rows(table_draft *draft, const roost_module *chosen, size_t chosen_count)
{
    for (size_t i = 0; chosen && i < chosen_count; i++) {
        if (chosen[i] == 0 || chosen[i] > BUFFER_COUNT(draft_item, &draft->modules)) {
            return roost_fail(ROOST_ERROR_ARGUMENT, "this runtime has no module %u", chosen[i]);
        }
        use_of(draft, chosen[i])->is_chosen = true;
    }
    draft_item *items = BUFFER_ITEMS(draft_item, &draft->rows);
    size_t kept = 0;
    for (size_t i = 0; i < BUFFER_COUNT(draft_item, &draft->rows); i++) {
        const inliner_row row = items[i].row;
        if (!chosen || use_of(draft, row.inliner.module)->is_chosen) {
            use_of(draft, row.inlinee.module)->saved = 1;
            use_of(draft, row.inliner.module)->saved = 1;
            items[kept++].row = row;
        }
    }
    draft->rows.size = kept * sizeof(draft_item);
    return ROOST_OK;
}

static void write_modules(table_draft *draft, inliner_writer *writer)
{
    sort_items(&draft->modules, name_precedes);
    roost_module saved = 0;
    for (size_t i = 0; i < BUFFER_COUNT(draft_item, &draft->modules); i++) {
        module_use *module = &BUFFER_ITEMS(draft_item, &draft->modules)[i].module;
        if (module->saved != 0) {
            module->saved = ++saved;
            inliner_writer_add_module(writer, identify(module->record));
        }
    }
    sort_items(&draft->modules, number_precedes);
}

static void write_rows(table_draft *draft, inliner_writer *writer)
{
    draft_item *items = BUFFER_ITEMS(draft_item, &draft->rows);
    const size_t count = BUFFER_COUNT(draft_item, &draft->rows);
    for (size_t i = 0; i < count; i++) {
        inliner_row *row = &items[i].row;
        row->inlinee.module = use_of(draft, row->inlinee.module)->saved;
        row->inliner.module = use_of(draft, row->inliner.module)->saved;
    }
    sort_items(&draft->rows, row_precedes);
    for (size_t i = 0; i < count; i++) {
        inliner_writer_add_row(writer, items[i].row);
    }
}

roost_status roost_inliners_save(roost_runtime *runtime, const roost_module *modules,
                                 size_t module_count, uint8_t *bytes, size_t capacity, size_t *size)
{
    code_store *store = store_of(runtime);
    table_draft draft = {0};
    roost_status status;
    lock_acquire(&store->lock);
    do {
        status = copy_map(&draft, store);
    } while (lock_retry(&store->lock, status));
    lock_release(&store->lock);

    buffer table = {0};
    if (status == ROOST_OK) {
        status = choose_rows(&draft, modules, module_count);
    }
    if (status == ROOST_OK) {
        inliner_writer writer = {.allocator = &store->allocator};
        write_modules(&draft, &writer);
        write_rows(&draft, &writer);
        status = inliner_writer_finish(&writer, &table);
    }
    if (status == ROOST_OK) {
        *size = table.size;
        if (table.size <= capacity) {
            memcpy(bytes, table.bytes, table.size);
        }
    }
    buffer_release(&table, &store->allocator);
    buffer_release(&draft.modules, &store->allocator);
    buffer_release(&draft.rows, &store->allocator);
    return status;
}

roost_status roost_inliners_dump(const uint8_t *bytes, size_t size, FILE *stream)
{
    inliner_table table;
    const roost_status status = inliner_table_open(&table, (byte_span){bytes, size});
    if (status != ROOST_OK) {
        return status;
    }
    for (roost_module number = 1; number <= table.modules.rows; number++) {
        const inliner_module module = inliner_table_module(&table, number);
        print_module(stream, number, module.name, module.id);
    }
    inliner_cursor cursor = {.table = &table};
    while (inliner_cursor_next(&cursor)) {
        const inliner_row row = cursor.row;
        fprintf(stream, "%" PRIu32 ":%" PRIu32 " in %" PRIu32 ":%" PRIu32 "\n", row.inlinee.module,
                row.inlinee.token, row.inliner.module, row.inliner.token);
    }
    return fflush(stream) != 0 || ferror(stream) ? fail_system("write the dump")
                                                 : roost_inliners_verify(bytes, size);
}
