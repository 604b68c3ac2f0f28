/* The immediates of AArch64 instructions. */
#include "arch/field_model.h"

#define BITS(first, count) (((UINT64_C(1) << (count)) - 1) << (first))
#define PAGE_OFFSET BITS(0, 12)
#define SPLIT_IMMEDIATE (BITS(5, 19) | BITS(29, 2))
#define SIGNED_RANGE(bits) -(INT64_C(1) << ((bits)-1)), (INT64_C(1) << ((bits)-1)) - 1

static uint64_t decode_immediate26(uint64_t bytes, uint64_t place)
{
    return place + 4 * signed_bits(bytes, 0, 26);
}

static uint64_t decode_immediate19(uint64_t bytes, uint64_t place)
{
    return place + 4 * signed_bits(bytes, 5, 19);
}

static uint64_t decode_immediate14(uint64_t bytes, uint64_t place)
{
    return place + 4 * signed_bits(bytes, 5, 14);
}

static uint64_t decode_address(uint64_t bytes, uint64_t place)
{
    return decode_immediate19(bytes, place) + unsigned_bits(bytes, 29, 2);
}

static uint64_t decode_page(uint64_t bytes, uint64_t place)
{
    return decode_address(bytes, place >> 12) << 12;
}

/* A decoder for an unsigned immediate that the instruction shifts left. */
#define DECODE_SHIFTED(name, first, count, shift)                                                  \
    static uint64_t name(uint64_t bytes, uint64_t place)                                           \
    {                                                                                              \
        (void)place;                                                                               \
        return unsigned_bits(bytes, first, count) << (shift);                                      \
    }

DECODE_SHIFTED(decode_offset1, 10, 12, 0)
DECODE_SHIFTED(decode_offset2, 10, 12, 1)
DECODE_SHIFTED(decode_offset4, 10, 12, 2)
DECODE_SHIFTED(decode_offset8, 10, 12, 3)
DECODE_SHIFTED(decode_offset16, 10, 12, 4)
DECODE_SHIFTED(decode_move0, 5, 16, 0)
DECODE_SHIFTED(decode_move16, 5, 16, 16)
DECODE_SHIFTED(decode_move32, 5, 16, 32)
DECODE_SHIFTED(decode_move48, 5, 16, 48)

const field_model machine_fields[] = {
    {ROOST_FIELD_ARM64_BRANCH26, 4, BITS(0, 26), decode_immediate26, 0, 4, SIGNED_RANGE(28)},
    {ROOST_FIELD_ARM64_BRANCH19, 4, BITS(5, 19), decode_immediate19, 0, 4, SIGNED_RANGE(21)},
    {ROOST_FIELD_ARM64_BRANCH14, 4, BITS(5, 14), decode_immediate14, 0, 4, SIGNED_RANGE(16)},
    {ROOST_FIELD_ARM64_LITERAL19, 4, BITS(5, 19), decode_immediate19, 0, 4, SIGNED_RANGE(21)},
    {ROOST_FIELD_ARM64_ADR21, 4, SPLIT_IMMEDIATE, decode_address, 0, 1, SIGNED_RANGE(21)},
    {ROOST_FIELD_ARM64_PAGE21, 4, SPLIT_IMMEDIATE, decode_page, PAGE_OFFSET, 1, SIGNED_RANGE(33)},
    {ROOST_FIELD_ARM64_LOW12, 4, BITS(10, 12), decode_offset1, ~PAGE_OFFSET, 1, 0, 0},
    {ROOST_FIELD_ARM64_LOW12_BY2, 4, BITS(10, 12), decode_offset2, ~PAGE_OFFSET, 2, 0, 0},
    {ROOST_FIELD_ARM64_LOW12_BY4, 4, BITS(10, 12), decode_offset4, ~PAGE_OFFSET, 4, 0, 0},
    {ROOST_FIELD_ARM64_LOW12_BY8, 4, BITS(10, 12), decode_offset8, ~PAGE_OFFSET, 8, 0, 0},
    {ROOST_FIELD_ARM64_LOW12_BY16, 4, BITS(10, 12), decode_offset16, ~PAGE_OFFSET, 16, 0, 0},
    {ROOST_FIELD_ARM64_MOVE0, 4, BITS(5, 16), decode_move0, ~BITS(0, 16), 1, 0, 0},
    {ROOST_FIELD_ARM64_MOVE16, 4, BITS(5, 16), decode_move16, ~BITS(16, 16), 1, 0, 0},
    {ROOST_FIELD_ARM64_MOVE32, 4, BITS(5, 16), decode_move32, ~BITS(32, 16), 1, 0, 0},
    {ROOST_FIELD_ARM64_MOVE48, 4, BITS(5, 16), decode_move48, ~BITS(48, 16), 1, 0, 0},
};

const size_t machine_field_count = sizeof machine_fields / sizeof machine_fields[0];
