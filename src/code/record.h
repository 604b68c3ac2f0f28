/* Records, and the units that they belong to.
 *
 * A record is 48 bytes in a slab of its domain. A lone function or range with no name and no tables
 * needs nothing more, and is called bare. Any other has details, which lie in one block with the
 * rest of its unit:
 *
 *     code_unit | details of each record | embedded values | pool | each unit_table | dependencies
 * | sites */
#ifndef ROOST_CODE_RECORD_H
#define ROOST_CODE_RECORD_H

#include "base/list.h"
#include "builder/builder.h"
#include "heap/heap.h"
#include "index/range_index.h"

#include <roost/code.h>

typedef struct code_unit code_unit;

typedef struct code_details {
    code_unit *unit;
    roost_code *record;
    struct chain_link *holders; /* see call/holder.h */
    uint32_t name;              /* offsets in the unit's pool */
    uint32_t attachments;
    uint32_t frame;    /* the offset in the unit's frame tables plus one, or zero */
    uint32_t function; /* for a cold part, the index of its function's details */
    roost_code_kind kind;
} code_details;

struct code_unit {
    size_t footprint;
    heap_block block;               /* for a registered range, that range */
    roost_reservation *reservation; /* where the block lies, if not directly in the heap */
    uint32_t record_count;
    uint32_t unreclaimed; /* how many of the records */
    uint32_t section_offsets[ROOST_SECTION_DATA];
    uint32_t section_sizes[ROOST_SECTION_COUNT];
    uint32_t object_count;
    uint32_t metadata_count;
    uint32_t pool_size;
    uint32_t site_count;
    uint32_t dependency_count;
    uint32_t detours;                       /* their offset in the code */
    uint32_t table_starts[TABLE_COUNT + 1]; /* after the pool */
    bool has_stale_objects;                 /* its fields are behind its table */
    bool embeds_exception; /* its one object is an exception, in the form that those have */
    list_link embedding;   /* see embedded.h */
    code_details details[];
};

#define RECORD_SLOT_BITS 6

struct roost_code {
    indexed_range range; /* its stamp is the low half of the handle's serial */
    unsigned module : 24;
    unsigned slot : RECORD_SLOT_BITS; /* in its slab */
    unsigned registered : 1;          /* the memory is the client's */
    uint32_t token;
};

/* The half of a record that lookups seldom read, which lies apart so that more of the rest stay in
 * the cache. */
typedef struct record_annex {
    range_link link;
    void *user;
    const code_details *details; /* NULL if the record is bare */
} record_annex;

static inline record_annex *record_annex_of(const roost_code *record)
{
    return (record_annex *)((uintptr_t)record + RANGE_LINK_DISTANCE);
}

static inline const code_details *record_details(const roost_code *record)
{
    return record_annex_of(record)->details;
}

static inline code_unit *record_unit(const roost_code *record)
{
    return record_details(record) ? record_details(record)->unit : NULL;
}

/* The records of the unit that `record` is in. */
static inline size_t unit_record_count(const roost_code *record)
{
    return record_details(record) ? record_unit(record)->record_count : 1;
}

static inline const roost_code *unit_record(const roost_code *record, size_t index)
{
    return record_details(record) ? record_unit(record)->details[index].record : record;
}

static inline roost_code *record_of(const indexed_range *range)
{
    return range ? CONTAINER_OF(range, roost_code, range) : NULL;
}

static inline roost_code_kind record_kind(const roost_code *record)
{
    return record_details(record) ? record_details(record)->kind : ROOST_CODE_FUNCTION;
}

static inline bool kind_is_own_stub(roost_code_kind kind)
{
    return kind >= ROOST_CODE_ENTRY;
}

/* Whether it is code of Roost's, which has no frame and no safepoints. */
static inline bool record_is_frameless(const roost_code *record)
{
    return record_kind(record) >= ROOST_CODE_VENEER;
}

static inline roost_method record_method(const roost_code *record)
{
    return (roost_method){record->module, record->token};
}

/* The memory of the record's whole unit. */
static inline heap_block record_block(const roost_code *record)
{
    if (record_details(record)) {
        return record_details(record)->unit->block;
    }
    const size_t size = align_up(record->range.size, record->registered ? 1 : ROOST_GRANULE);
    return (heap_block){.code = record->range.start, .code_size = (uint32_t)size};
}

/* The parts of a unit's block. */

static inline const uintptr_t *unit_embedded(const code_unit *unit)
{
    return (const uintptr_t *)(const void *)(unit->details + unit->record_count);
}

/* Collections change these. */
static inline uintptr_t *unit_objects(code_unit *unit)
{
    return (uintptr_t *)(void *)(unit->details + unit->record_count);
}

static inline byte_span unit_pool(const code_unit *unit)
{
    const uintptr_t *end = unit_embedded(unit) + unit->object_count + unit->metadata_count;
    return (byte_span){(const uint8_t *)end, unit->pool_size};
}

static inline byte_span unit_table_bytes(const code_unit *unit, unit_table table)
{
    return (byte_span){unit_pool(unit).bytes + unit->pool_size + unit->table_starts[table],
                       unit->table_starts[table + 1] - unit->table_starts[table]};
}

/* Room for what call/ knows of each declared site, and life/ of each assumption. */
#define UNIT_SITE_SIZE 56
#define UNIT_DEPENDENCY_SIZE 24

static inline uintptr_t unit_sites(const code_unit *unit)
{
    return (uintptr_t)unit + unit->footprint - (size_t)unit->site_count * UNIT_SITE_SIZE;
}

static inline uintptr_t unit_dependencies(const code_unit *unit)
{
    return unit_sites(unit) - (size_t)unit->dependency_count * UNIT_DEPENDENCY_SIZE;
}

/* The frame tables from this record's on. It has one. */
static inline byte_span details_frame(const code_details *details)
{
    const byte_span frames = unit_table_bytes(details->unit, TABLE_FRAMES);
    return (byte_span){frames.bytes + details->frame - 1, frames.size - (details->frame - 1)};
}

#endif
