/* A unit's relocations, in the order in which they were added. Most take four to six bytes:
 *
 *     byte      field | kind << 5
 *     varint    zigzag(place - previous place) << 2 | has addend << 1 | has veneer
 *     varint    internal: zigzag(target - place)
 *               object, metadata: an index into the unit's embedded values
 *               others: zigzag(target - previous such target)
 *     varint    zigzag(addend), if it has one
 *     varint    (veneer - base) / ROOST_VENEER_SIZE, if it has one
 *
 * Both "previous" values start as the unit's base address. */
#ifndef ROOST_META_RELOCATION_STREAM_H
#define ROOST_META_RELOCATION_STREAM_H

#include "base/varint.h"

#include <roost/unit.h>

/* What an entry is relative to. */
typedef struct relocation_context {
    uintptr_t base;
    uintptr_t place;
    uintptr_t external;
} relocation_context;

static inline relocation_context relocation_context_at(uintptr_t base)
{
    return (relocation_context){base, base, base};
}

static inline bool target_is_embedded(roost_target_kind kind)
{
    return kind == ROOST_TARGET_OBJECT || kind == ROOST_TARGET_METADATA;
}

/* Whether it can be an address in another unit. */
static inline bool target_may_be_code(roost_target_kind kind)
{
    return kind != ROOST_TARGET_INTERNAL && !target_is_embedded(kind);
}

/* The value of an embedded target is its index, both here and in relocation_read. Returns false for
 * lack of memory. */
bool relocation_write(buffer *out, const roost_allocator *allocator, relocation_context *context,
                      const roost_relocation *relocation);

/* Sets the reader's `failed` if the entry is damaged. */
void relocation_read(byte_reader *reader, relocation_context *context,
                     roost_relocation *relocation);

#endif
