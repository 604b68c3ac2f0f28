/* Both hashes multiply to 128 bits and fold the halves together. Contents go through four
 * independent lanes, so that the multiplications overlap. */
#include "base/hash.h"

#define LANE_COUNT 4
#define STRIPE_SIZE (LANE_COUNT * 2 * sizeof(uint64_t))

/* The fractional parts of the square roots of 3, 5, 7 and 11, all odd. */
static const uint64_t factors[LANE_COUNT] = {
    UINT64_C(0xbb67ae8584caa73b), UINT64_C(0x3c6ef372fe94f82b), UINT64_C(0xa54ff53a5f1d36f1),
    UINT64_C(0x510e527fade682d1)};

static uint64_t mix(uint64_t value, uint64_t factor)
{
    __extension__ const unsigned __int128 product = (unsigned __int128)value * factor;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

uint32_t hash_name(const char *name, size_t length)
{
    const uint8_t *bytes = (const uint8_t *)name;
    uint64_t state = length;
    uint64_t last = 0;
    if (length >= sizeof last) {
        for (size_t offset = 0; offset + sizeof last < length; offset += sizeof last) {
            state = mix(state ^ load64(bytes + offset), factors[0]);
        }
        last = load64(bytes + length - sizeof last);
    } else {
        for (size_t offset = 0; offset < length; offset++) {
            last = last << 8 | bytes[offset];
        }
    }
    return (uint32_t)(mix(mix(state ^ last, factors[1]), factors[2]) >> 32);
}

static inline uint64_t absorb_pair(uint64_t lane, const uint8_t *pair, uint64_t factor)
{
    return mix(lane ^ load64(pair), factor ^ load64(pair + sizeof(uint64_t)));
}

static inline void absorb(uint64_t lanes[LANE_COUNT], const uint8_t *stripe)
{
    lanes[0] = absorb_pair(lanes[0], stripe, factors[0]);
    lanes[1] = absorb_pair(lanes[1], stripe + 16, factors[1]);
    lanes[2] = absorb_pair(lanes[2], stripe + 32, factors[2]);
    lanes[3] = absorb_pair(lanes[3], stripe + 48, factors[3]);
}

roost_module_id hash_contents(span contents)
{
    uint64_t lanes[LANE_COUNT] = {factors[3], factors[2], factors[1], factors[0]};
    size_t offset = 0;
    for (; contents.size - offset >= STRIPE_SIZE; offset += STRIPE_SIZE) {
        absorb(lanes, contents.bytes + offset);
    }
    uint8_t tail[STRIPE_SIZE] = {0};
    memcpy(tail, contents.bytes + offset, contents.size - offset);
    absorb(lanes, tail);

    uint64_t halves[2] = {contents.size, ~contents.size};
    for (size_t lane = 0; lane < LANE_COUNT; lane++) {
        halves[0] = mix(halves[0] ^ lanes[lane], factors[0]);
        halves[1] = mix(halves[1] + lanes[lane], factors[1]);
    }
    roost_module_id id;
    memcpy(id.bytes, halves, sizeof id.bytes);
    return id;
}
