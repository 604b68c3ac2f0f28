/* Reads .llvm_stackmaps, version 3, and gives each function its safepoints. A partial link leaves
 * several maps end to end. Every part is padded to 8 bytes.
 *
 *     map:       3:8  0:24  three counts:32  function...  constant:64...  record...
 *     function:  address (relocated):64  frame size:64  count of records:64
 *     record:    id:64  offset:32  0:16  count:16  location...  0:16  count:16  live-out:32...
 *
 * Nothing marks a record as a statepoint's, so it must have the shape of one and follow a call.
 * A partial link also points the maps of the copies of a function that it drops at the copy that it
 * keeps, whose code may differ. So a function takes the first map that fits its calls. Of weak
 * copies the first is kept; a strong one may be any, so the maps that fit it must agree. */
#include "arch/arch.h"
#include "base/report.h"
#include "read/reader.h"
#include "read/statepoint.h"

#include <stdlib.h>

#define MAP_VERSION 3
#define MAP_ALIGNMENT 8
#define FUNCTION_ENTRY_SIZE 24
#define LIVE_OUT_SIZE 4

typedef struct map_reader {
    object_reader *reader;
    span contents;
    span relocations;
} map_reader;

/* What one map says of one function. */
typedef struct mapped_function {
    function *code;
    span pool; /* the large constants */
    cursor records;
    size_t record_count;
    bool is_weak;
} mapped_function;

static roost_status fail_malformed(const map_reader *maps, const uint8_t *place)
{
    return FAIL_CORRUPT(maps->reader->name, STACK_MAPS_NAME " is malformed near offset %#zx",
                        (size_t)(place - maps->contents.bytes));
}

static const char *name_of(const function *code)
{
    return code->name ? code->name : code->home->name;
}

static void skip_padding(cursor *data, const uint8_t *start)
{
    const size_t used = (size_t)(data->at - start);
    cursor_take(data, align_up(used, MAP_ALIGNMENT) - used);
}

static map_record take_record(cursor *data)
{
    const uint8_t *start = data->at;
    map_record record = {.id = cursor_number(data, sizeof(uint64_t))};
    record.offset = (uint32_t)cursor_number(data, sizeof(uint32_t));
    cursor_take(data, sizeof(uint16_t));
    record.locations = cursor_take(data, cursor_number(data, sizeof(uint16_t)) * LOCATION_SIZE);
    skip_padding(data, start);
    cursor_take(data, sizeof(uint16_t));
    record.live_out_count = (uint16_t)cursor_number(data, sizeof(uint16_t));
    cursor_take(data, (uint64_t)record.live_out_count * LIVE_OUT_SIZE);
    skip_padding(data, start);
    return record;
}

static bool follows_call(const function *code, const map_record *record)
{
    return record->offset <= code->size &&
           arch_ends_in_call((span){code->home->bytes + code->offset, record->offset});
}

/* Whether the records could be about this code. */
static bool fits(mapped_function mapped)
{
    for (size_t index = 0; index < mapped.record_count; index++) {
        const map_record record = take_record(&mapped.records);
        if (record.offset > mapped.code->size ||
            (record_has_statepoint_id(&record) && !follows_call(mapped.code, &record))) {
            return false;
        }
    }
    return true;
}

static roost_status keep_roots(arena *memory, const root_list *list, safepoint *site)
{
    roost_root *roots = ARENA_NEW(memory, roost_root, list->count);
    if (!roots) {
        return FAIL_MEMORY();
    }
    for (size_t index = 0; index < list->count; index++) {
        roots[index] = list->roots[index];
    }
    site->roots = roots;
    site->root_count = (uint32_t)list->count;
    return ROOST_OK;
}

/* Sets the site's roots and state, unless the record is not a statepoint's. */
static roost_status read_site(const object_reader *reader, const mapped_function *mapped,
                              const map_record *record, safepoint *site)
{
    const function *code = mapped->code;
    root_list list = {.fault = "its locations are not those of a statepoint"};
    const bool has_shape = record_has_statepoint_shape(record) && follows_call(code, record);
    if (has_shape) {
        TRY(statepoint_roots(record, &reader->context->work, &list));
    }
    if (!list.fault) {
        TRY(statepoint_state(record, mapped->pool, reader->context->memory, &site->state));
        reader->result->has_frame_states |= site->state != NULL;
        return keep_roots(reader->context->memory, &list, site);
    }
    if (!record_has_statepoint_id(record)) {
        return ROOST_OK;
    }
    return FAIL(has_shape ? ROOST_ERROR_UNSUPPORTED : ROOST_ERROR_FORMAT, reader->name,
                "%s" STACK_MAPS_NAME " cannot be used at %s+%#x: %s",
                has_shape ? "" : "corrupt: ", name_of(code), record->offset, list.fault);
}

static int compare_sites(const void *left_item, const void *right_item)
{
    const safepoint *left = left_item;
    const safepoint *right = right_item;
    if (left->offset != right->offset) {
        return left->offset < right->offset ? -1 : 1;
    }
    return (left->number > right->number) - (left->number < right->number);
}

/* Of records with one return address the first stays: the others stand after the call. */
static size_t put_in_order(safepoint *sites, size_t count)
{
    qsort(sites, count, sizeof *sites, compare_sites);
    size_t kept = 0;
    for (size_t index = 0; index < count; index++) {
        if (kept == 0 || sites[kept - 1].offset != sites[index].offset) {
            sites[kept++] = sites[index];
        }
    }
    return kept;
}

static roost_status read_sites(const object_reader *reader, mapped_function mapped)
{
    function_map *map = ARENA_NEW(reader->context->memory, function_map, 1);
    safepoint *sites = ARENA_NEW(reader->context->memory, safepoint, mapped.record_count);
    if (!map || !sites) {
        return FAIL_MEMORY();
    }
    const span records = cursor_rest(&mapped.records);
    size_t count = 0;
    for (size_t index = 0; index < mapped.record_count; index++) {
        const map_record record = take_record(&mapped.records);
        sites[count] =
            (safepoint){.offset = mapped.code->offset + record.offset, .number = (uint32_t)index};
        TRY(read_site(reader, &mapped, &record, &sites[count]));
        count += sites[count].roots != NULL;
    }
    if (count != 0) {
        *map = (function_map){
            .sites = sites, .site_count = put_in_order(sites, count), .records = records};
        mapped.code->map = map;
    }
    return ROOST_OK;
}

/* Leaves the code NULL if a partial link dropped it. */
static roost_status find_function(const map_reader *maps, const uint8_t *field,
                                  mapped_function *mapped)
{
    const object *owner = maps->reader->result;
    size_t index = 0;
    if (!relocation_find(maps->relocations, (size_t)(field - maps->contents.bytes), &index)) {
        return ROOST_OK;
    }
    const Elf64_Rela relocation = relocation_at(maps->relocations.bytes, index);
    if (ELF64_R_SYM(relocation.r_info) >= owner->symbol_count) {
        return fail_malformed(maps, field);
    }
    const symbol *start = &owner->symbols[ELF64_R_SYM(relocation.r_info)];
    if (start->kind != SYMBOL_IN_SECTION) {
        return ROOST_OK;
    }
    mapped->is_weak = start->binding == STB_WEAK;
    mapped->code = section_function_at(start->home, start->value + (uint64_t)relocation.r_addend);
    return mapped->code ? ROOST_OK : fail_malformed(maps, field);
}

static roost_status check_second_map(const object_reader *reader, const mapped_function *mapped)
{
    const span first = mapped->code->map->records;
    const span second = cursor_rest(&mapped->records);
    if (mapped->is_weak || second.size == 0 ||
        (first.size == second.size && memcmp(first.bytes, second.bytes, first.size) == 0)) {
        return ROOST_OK;
    }
    return FAIL(ROOST_ERROR_UNSUPPORTED, reader->name,
                STACK_MAPS_NAME " has two different maps that fit '%s'; add its copies separately",
                name_of(mapped->code));
}

static roost_status read_function(const map_reader *maps, const uint8_t *entry, span pool,
                                  cursor *data, uint64_t record_count)
{
    mapped_function mapped = {.pool = pool, .records = *data, .record_count = record_count};
    for (size_t index = 0; index < record_count; index++) {
        const uint8_t *start = data->at;
        const map_record record = take_record(data);
        if (data->overrun || !record_is_sound(&record)) {
            return fail_malformed(maps, start);
        }
    }
    mapped.records.end = data->at;
    TRY(find_function(maps, entry, &mapped));
    if (!mapped.code) {
        return ROOST_OK;
    }
    if (!fits(mapped)) {
        mapped.code->has_stray_map |= !mapped.is_weak;
        return ROOST_OK;
    }
    return mapped.code->map ? check_second_map(maps->reader, &mapped)
                            : read_sites(maps->reader, mapped);
}

static roost_status read_map(const map_reader *maps, cursor *data)
{
    const uint8_t *start = data->at;
    const uint8_t version = (uint8_t)cursor_number(data, sizeof(uint32_t));
    if (version != MAP_VERSION && !data->overrun) {
        return FAIL(ROOST_ERROR_UNSUPPORTED, maps->reader->name,
                    STACK_MAPS_NAME " has version %u at offset %#zx, and only %d can be read",
                    version, (size_t)(start - maps->contents.bytes), MAP_VERSION);
    }
    const uint64_t function_count = cursor_number(data, sizeof(uint32_t));
    const uint64_t constant_count = cursor_number(data, sizeof(uint32_t));
    uint64_t records_left = cursor_number(data, sizeof(uint32_t));
    const span entries = cursor_take(data, function_count * FUNCTION_ENTRY_SIZE);
    const span pool = cursor_take(data, constant_count * sizeof(uint64_t));
    for (size_t at = 0; at < entries.size; at += FUNCTION_ENTRY_SIZE) {
        const uint64_t record_count = load64(entries.bytes + at + 2 * sizeof(uint64_t));
        if (record_count > records_left) {
            return fail_malformed(maps, entries.bytes + at);
        }
        records_left -= record_count;
        TRY(read_function(maps, entries.bytes + at, pool, data, record_count));
    }
    return data->overrun || records_left != 0 ? fail_malformed(maps, start) : ROOST_OK;
}

static roost_status check_stray_maps(const object_reader *reader, const section *part)
{
    for (uint32_t index = 0; index < part->function_count; index++) {
        const function *code = &part->functions[index];
        if (code->has_stray_map && !code->map) {
            return FAIL_CORRUPT(reader->name, STACK_MAPS_NAME " does not match the calls of '%s'",
                                name_of(code));
        }
    }
    return ROOST_OK;
}

roost_status read_stack_maps(object_reader *reader)
{
    const object *owner = reader->result;
    for (uint32_t index = 1; index < owner->section_count; index++) {
        if (reader_holds_stack_maps(reader, index)) {
            const map_reader maps = {reader, reader_contents(reader, index),
                                     reader_relocations(reader, index)};
            for (cursor data = cursor_over(maps.contents); data.at != data.end;) {
                TRY(read_map(&maps, &data));
            }
        }
    }
    for (uint32_t index = 1; index < owner->section_count; index++) {
        if (owner->sections[index]) {
            TRY(check_stray_maps(reader, owner->sections[index]));
        }
    }
    return ROOST_OK;
}
