/* The core's XXH64 beside that of libxxhash. */
#include "base/checksum.h"
#include "support/test.h"

#include <xxhash.h>

/* The bytes end where their block does, so that a sanitizer sees a read past them. */
static void assert_agree(generator *random, size_t size, size_t misalignment, uint64_t seed)
{
    uint8_t *block = malloc(misalignment + size + (size == 0));
    assert_non_null(block);
    uint8_t *bytes = block + misalignment;
    random_fill(random, bytes, size);
    assert_int_equal(checksum((byte_span){bytes, size}, seed), XXH64(bytes, size, seed));
    free(block);
}

TEST(checksum_is_xxh64_at_every_short_length_alignment_and_seed)
{
    const uint64_t seeds[] = {0, 1, UINT64_MAX, UINT64_C(1) << 63, random_word(&test->random)};
    for (size_t size = 0; size <= 200; size++) {
        for (size_t misalignment = 0; misalignment < 8; misalignment++) {
            for (size_t i = 0; i < LENGTH_OF(seeds); i++) {
                assert_agree(&test->random, size, misalignment, seeds[i]);
            }
        }
    }
}

TEST(checksum_is_xxh64_for_long_inputs)
{
    for (int round = 0; round < 20; round++) {
        const size_t size = 200 + random_size(&test->random, 18);
        assert_agree(&test->random, size, (size_t)round % 8, random_word(&test->random));
    }
}

TEST(checksum_of_no_bytes_needs_no_pointer)
{
    assert_int_equal(checksum((byte_span){NULL, 0}, 7), XXH64("", 0, 7));
}
