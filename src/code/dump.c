/* Listing an installed unit. */
#include "builder/listing.h"
#include "code/store.h"
#include "meta/describe.h"

#include <inttypes.h>

/* `address` lies in a section of the unit. */
static roost_position position_of(const roost_code *code, uintptr_t address)
{
    for (roost_section section = 0; section < ROOST_SECTION_COUNT; section++) {
        const roost_extent extent = roost_unit_section(code, section);
        if (address - extent.start < extent.size) {
            return (roost_position){section, (uint32_t)(address - extent.start)};
        }
    }
    return (roost_position){ROOST_SECTION_INSTRUCTIONS, 0};
}

static void list_record(listing *out, const roost_code *record)
{
    listing_function(out, position_of(record, record->range.start), record_kind(record),
                     roost_code_name(record), record_method(record));
    roost_frame_row row;
    for (uintptr_t pc = record->range.start; roost_code_frame_row(record, pc, &row); pc = row.end) {
        line text;
        text.size = 0;
        describe_frame_row(&text, &row);
        listing_remark(out, position_of(record, pc), REMARK_FRAME, text.text);
    }
}

/* Adds the name of the code at `address` to the last remark, if there is some. */
static void name_target(listing *out, const code_store *store, uintptr_t address)
{
    const roost_code *target = record_of(range_index_find(&store->index, address));
    if (target && target->range.start == address && roost_code_name(target)[0] != '\0') {
        listing_continue(out, " <");
        listing_continue(out, roost_code_name(target));
        listing_continue(out, ">");
    }
}

static void list_relocations(listing *out, const roost_code *code)
{
    roost_relocation_iterator iterator;
    roost_relocations_begin(code, &iterator);
    for (roost_relocation relocation; roost_relocations_next(&iterator, &relocation);) {
        line text;
        text.size = 0;
        describe_relocation(&text, relocation.field, relocation.target, true);
        if (relocation.veneer != 0) {
            line_add(&text, " through the veneer at %#" PRIxPTR, relocation.veneer);
        }
        listing_remark(out, position_of(code, relocation.place), REMARK_RELOCATION, text.text);
        name_target(out, slab_of(code)->domain->store,
                    relocation.target.value + (uintptr_t)relocation.target.addend);
    }
}

roost_status roost_code_dump(const roost_code *code, const roost_dump_options *options)
{
    listing out;
    const roost_status status =
        listing_begin(&out, &slab_of(code)->domain->store->allocator, options);
    if (status != ROOST_OK) {
        return status;
    }
    const code_unit *unit = record_unit(code);
    const roost_code *veneers = NULL;
    for (size_t i = 0; i < (unit ? unit->record_count : 1); i++) {
        const roost_code *record = unit ? unit->details[i].record : code;
        if (record_kind(record) == ROOST_CODE_VENEER) {
            veneers = record;
        } else {
            list_record(&out, record);
        }
    }
    if (unit) {
        list_relocations(&out, code);
        listing_notes(&out, unit_notes(unit));
    }
    for (roost_section section = 0; section < ROOST_SECTION_COUNT; section++) {
        const roost_extent extent = roost_unit_section(code, section);
        listing_section(&out, section, extent.start,
                        (byte_span){(const uint8_t *)extent.start, extent.size}, 0);
    }
    if (veneers) {
        line text = {0};
        line_add(&text, "veneers, %" PRIu32 " bytes at %#" PRIxPTR, veneers->range.size,
                 veneers->range.start);
        listing_print(&out, text.text);
    }
    return listing_end(&out);
}
