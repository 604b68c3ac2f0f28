/* A signature's roots are a safepoint table, so a scan treats a waiting call as it does any frame.
 * The results have their places in the trampoline's frame. */
#ifndef ROOST_STACK_SIGNATURE_H
#define ROOST_STACK_SIGNATURE_H

#include "base/bit_table.h"
#include "base/chains.h"

#include <roost/invocation.h>

/* The sites of that table. */
enum {
    SIGNATURE_ALL,
    SIGNATURE_RESULTS
};

struct roost_signature {
    chain_link link;
    /* The rest are its contents, with no padding. */
    uint32_t stack_size;
    uint32_t popped;
    uint32_t returned_registers;
    uint32_t table_size; /* the table follows, then BIT_TABLE_SLACK */
};

static inline byte_span signature_roots(const roost_signature *signature)
{
    return (byte_span){(const uint8_t *)(signature + 1), signature->table_size};
}

#endif
