/* Relocation fields as a processor reads them. The library only encodes, and this model only
 * decodes, so the two share no logic. */
#ifndef ROOST_TESTS_ARCH_FIELD_MODEL_H
#define ROOST_TESTS_ARCH_FIELD_MODEL_H

#include <roost/relocation.h>

typedef struct field_model {
    roost_field field;
    size_t size;
    uint64_t field_bits; /* which of its bytes' bits belong to it */
    /* The address that those bytes stand for at `place`. */
    uint64_t (*decode)(uint64_t bytes, uint64_t place);
    uint64_t lost_bits; /* bits of the target that it does not convey */
    uint64_t alignment; /* that the target must have */
    /* The range of targets, as distances from what zero bytes stand for. Both zero: any. */
    int64_t lowest;
    int64_t highest;
} field_model;

/* The fields that only this architecture has. */
extern const field_model machine_fields[];
extern const size_t machine_field_count;

static inline uint64_t unsigned_bits(uint64_t word, unsigned first, unsigned count)
{
    return word << (64 - first - count) >> (64 - count);
}

static inline uint64_t signed_bits(uint64_t word, unsigned first, unsigned count)
{
    const uint64_t sign = UINT64_C(1) << (count - 1);
    return (unsigned_bits(word, first, count) ^ sign) - sign;
}

#endif
