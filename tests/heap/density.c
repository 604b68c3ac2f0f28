/* Small functions cost their own bytes, not a page or a mapping each. */
#include "support/process.h"
#include "support/test.h"

TEST(hundred_thousand_tiny_functions_pack_densely_into_few_mappings)
{
    enum {
        COUNT = 100000
    };
    static uintptr_t addresses[COUNT];
    const mapping_census before = survey_mappings();
    for (uint32_t i = 0; i < COUNT; i++) {
        addresses[i] = install(test, i).address;
    }
    const size_t ideal = (size_t)COUNT * ROOST_GRANULE;
    assert_int_equal(counter_value(test, "heap.used"), ideal);
    assert_in_range(counter_value(test, "heap.resident"), ideal, ideal + ideal / 10);
    assert_in_range(counter_value(test, "heap.chunks"), 1, 2);

    size_t pages = 1;
    for (uint32_t i = 1; i < COUNT; i++) {
        pages += addresses[i] / page_bytes() != addresses[i - 1] / page_bytes();
        if (i % 16 == 0 || !is_emulated()) {
            assert_int_equal(call(addresses[i], 0), i);
        }
    }
    assert_true(pages <= ideal / page_bytes() + 2);
    /* Under an emulator the private back end replaces pages, and each becomes a mapping. */
    const bool replaces_pages =
        is_emulated() && roost_runtime_backend(test->runtime) == ROOST_BACKEND_PRIVATE;
    assert_true(survey_mappings().executable <=
                before.executable + 4 + (replaces_pages ? pages : 0));
}
