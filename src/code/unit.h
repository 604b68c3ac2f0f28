/* Making the block that holds a unit's details and tables. record.h has its layout. */
#ifndef ROOST_CODE_UNIT_H
#define ROOST_CODE_UNIT_H

#include "builder/layout.h"
#include "code/record.h"

typedef struct unit_contents {
    const record_draft *drafts;
    size_t draft_count;
    byte_span objects; /* words */
    byte_span metadata;
    byte_span pool;                /* may be empty */
    byte_span tables[TABLE_COUNT]; /* under 4 GiB in all */
    size_t site_count;
    size_t dependency_count;
} unit_contents;

/* Returns NULL for lack of memory. Until the caller says otherwise, all of the block's code is
 * instructions. The details are linked to their records when the unit is published. */
code_unit *unit_create(const roost_allocator *allocator, heap_block block,
                       const unit_contents *contents);

/* NULL is ignored. */
static inline void unit_destroy(code_unit *unit, const roost_allocator *allocator)
{
    release(allocator, unit, unit ? unit->footprint : 0);
}

#endif
