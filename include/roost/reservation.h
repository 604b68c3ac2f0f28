/* A reservation sets addresses aside before the code for them exists, so that units which refer to
 * each other can be installed at different times. It comes with zeroed, writable data within reach.
 * It counts against the budget at once, but its pages are touched only as they are used. */
#ifndef ROOST_RESERVATION_H
#define ROOST_RESERVATION_H

#include <roost/status.h>

ROOST_BEGIN_DECLARATIONS

typedef struct roost_reservation_options {
    size_t struct_size;
    size_t code_size; /* either size may be zero, but not both */
    size_t data_size;
    size_t code_alignment; /* powers of two; at least ROOST_GRANULE is given */
    size_t data_alignment;
    roost_window window; /* code and data both lie in it, or the call gives ROOST_ERROR_REACH */
    /* The data starts on the page after the code, for fields of short reach. This takes whole pages
     * and mappings of its own. */
    bool adjacent;
} roost_reservation_options;

/* Reserves memory that lasts until it is released or the domain is destroyed. Thread-safe. */
roost_status roost_reserve(roost_domain *domain, const roost_reservation_options *options,
                           roost_reservation **reservation);

/* Gives the memory back, once the units in it have been freed; until then it gives
 * ROOST_ERROR_STATE. If the client changed the protection of data pages, it must have made them
 * writable again before this or the domain's end. Thread-safe. */
roost_status roost_reservation_release(roost_reservation *reservation);

/* The first address of each part. Signal-safe. */
uintptr_t roost_reservation_code(const roost_reservation *reservation);
uintptr_t roost_reservation_data(const roost_reservation *reservation);

/* Has the builder's unit start at `address`, inside the reservation's code, instead of wherever
 * there is room. The address must suit the unit's alignment, the unit can have no data section,
 * and it must be committed to the reservation's domain. Only branches that cannot reach from there
 * take a veneer. A freed unit's place is free again once the read sections that were open have
 * ended. Errors are the builder's; a reset undoes the placing. One thread. */
void roost_builder_place(roost_builder *builder, roost_reservation *reservation, uintptr_t address);

ROOST_END_DECLARATIONS

#endif
