/* One record of an LLVM stack map, read as a statepoint. */
#ifndef ELF_READ_STATEPOINT_H
#define ELF_READ_STATEPOINT_H

#include "read/object.h"

#define LOCATION_SIZE 12

typedef struct map_record {
    uint64_t id;
    uint32_t offset; /* from the start of its function */
    uint16_t live_out_count;
    span locations;
} map_record;

/* Whether every location is of a kind that exists. */
bool record_is_sound(const map_record *record);

/* Whether the record has the id that LLVM gives to statepoints unless it is told another. */
bool record_has_statepoint_id(const map_record *record);

/* Whether its locations are arranged as those of a statepoint are. */
bool record_has_statepoint_shape(const map_record *record);

typedef struct root_list {
    const roost_root *roots; /* distinct, and fit for a builder */
    size_t count;
    const char *fault; /* if the roots cannot be expressed, why not */
} root_list;

/* Gives the roots of a record of that shape, in `work`. Fails only for lack of memory. */
roost_status statepoint_roots(const map_record *record, scratch *work, root_list *result);

/* Gives the deoptimisation operands of a record of that shape, or NULL if it has none. `pool` holds
 * the large constants of its map. Fails only for lack of memory. */
roost_status statepoint_state(const map_record *record, span pool, arena *memory,
                              const frame_state **result);

#endif
