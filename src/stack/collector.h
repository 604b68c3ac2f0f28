/* Moving the object in one word, as a client's collector describes it. */
#ifndef ROOST_STACK_COLLECTOR_H
#define ROOST_STACK_COLLECTOR_H

#include <roost/roots.h>

/* Checks a collector and fills in its defaults. */
roost_status collector_read(roost_collector *copy, const roost_collector *given);

/* The object that a root of one of the first four kinds holds, or zero. */
static inline uintptr_t collector_decode(const roost_collector *collector, const roost_root *root,
                                         uint64_t bits)
{
    switch (root->kind) {
    case ROOST_ROOT_COMPRESSED:
        return bits == 0 || (bits & collector->compressed_tag_mask)
                   ? 0
                   : collector->compressed_base + (bits << collector->compressed_shift);
    case ROOST_ROOT_TAGGED:
        return (bits & collector->tag_mask) == collector->tag ? bits & collector->address_mask : 0;
    case ROOST_ROOT_OFFSET:
        return bits != 0 ? bits - (uintptr_t)root->offset : 0;
    default:
        return bits;
    }
}

/* The bits of that root once its object is at `object`. A collector may clear a root by giving
 * zero. */
static inline uint64_t collector_encode(const roost_collector *collector, const roost_root *root,
                                        uint64_t bits, uintptr_t object)
{
    switch (root->kind) {
    case ROOST_ROOT_COMPRESSED:
        return object != 0 ? (object - collector->compressed_base) >> collector->compressed_shift
                           : 0;
    case ROOST_ROOT_TAGGED:
        return (bits & ~collector->address_mask) | object;
    case ROOST_ROOT_OFFSET:
        return object != 0 ? object + (uintptr_t)root->offset : 0;
    default:
        return object;
    }
}

/* Moves the object of a word that lies in no frame. `what` names it if the check fails. */
roost_status collector_update_word(const roost_collector *collector, roost_root_kind kind,
                                   uint64_t *word, const char *what);

/* The same for an exception. */
roost_status collector_update_exception(const roost_collector *collector, uint64_t *word,
                                        const char *what);

#endif
