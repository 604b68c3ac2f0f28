/* The system refusing memory. The library's calls to map it pass through here, by the linker's
 * --wrap, which also shows that none asks for writable code even for a moment. */
#include "support/entries.h"
#include "support/locks.h"
#include "support/process.h"
#include "support/workload.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/resource.h>

DECLARE_WRAPPED(mmap);
DECLARE_WRAPPED(mremap);
DECLARE_WRAPPED(mprotect);

static size_t calls_left = SIZE_MAX; /* before all of them fail */
static size_t refusals;

static bool refuse(int protection)
{
    ensure(!(protection & PROT_WRITE) || !(protection & PROT_EXEC));
    if (calls_left != 0) {
        calls_left--;
        return false;
    }
    refusals++;
    errno = ENOMEM;
    return true;
}

void *wrapped_mmap(void *address, size_t size, int protection, int flags, int file, off_t offset)
{
    return refuse(protection) ? MAP_FAILED
                              : real_mmap(address, size, protection, flags, file, offset);
}

void *wrapped_mremap(void *address, size_t size, size_t new_size, int flags, ...)
{
    va_list list;
    va_start(list, flags);
    void *destination = flags & MREMAP_FIXED ? va_arg(list, void *) : NULL;
    va_end(list);
    return refuse(0) ? MAP_FAILED : real_mremap(address, size, new_size, flags, destination);
}

int wrapped_mprotect(void *address, size_t size, int protection)
{
    return refuse(protection) ? -1 : real_mprotect(address, size, protection);
}

static void fail_after(size_t calls)
{
    calls_left = calls;
    refusals = 0;
}

static void relieve(void *unused)
{
    (void)unused;
    calls_left = SIZE_MAX;
}

TEST(failing_each_mapping_in_turn_gives_an_error_and_no_leak)
{
    const size_t blocks = test->memory.live_blocks;
    const size_t descriptors = count_descriptors();
    const mapping_census before = survey_mappings();
    size_t failures = 0;
    size_t granted = 0;
    do {
        fail_after(granted++);
        failures += run_workload(&test->memory.hooks, relieve);
        relieve(NULL);
        assert_int_equal(test->memory.live_blocks, blocks);
    } while (refusals != 0);
    assert_true(failures >= 6);
    assert_int_equal(count_descriptors(), descriptors);
    assert_int_equal(survey_mappings().executable_bytes, before.executable_bytes);
    /* Less than one chunk, but room for malloc to grow. Sanitizers grow by more. */
    assert_true(is_sanitized() || survey_mappings().bytes < before.bytes + 2 * MIB);
}

TEST(first_write_after_a_fork_may_fail_and_then_changes_nothing)
{
    const roost_handle kept = install(test, 1);
    uint32_t granted = 0;
    do {
        const roost_handle freed = install(test, 2);
        const pid_t child = start_child();
        if (child == 0) {
            leave_child();
        }
        assert_child_succeeds(child);

        fail_after(granted++);
        roost_handle added;
        const roost_status status =
            try_install(test->builder, test->root, granted, 0, NULL, &added);
        assert_ok(roost_code_free(test->runtime, freed));
        relieve(NULL);
        assert_int_equal(call(kept.address, 0), 1);
        assert_ok(roost_runtime_verify(test->runtime));
        if (status != ROOST_OK) {
            assert_status(status, ROOST_ERROR_MEMORY);
            assert_int_equal(count_records(test->runtime), granted);
            added = commit(test);
        }
        assert_int_equal(call(added.address, 0), granted);
    } while (refusals != 0);
}

TEST(limit_on_address_space_gives_an_error_until_it_is_lifted)
{
    if (is_emulated() || is_sanitized()) {
        skip_because("qemu ignores RLIMIT_AS, and sanitizers cannot run under it");
    }
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_AS, &usual), 0);
    emit_return_number(test->builder, 3);
    const struct rlimit tight = {survey_mappings().bytes + MIB, usual.rlim_max};
    assert_int_equal(setrlimit(RLIMIT_AS, &tight), 0);
    const roost_status status = roost_builder_commit(test->builder, test->root, NULL);
    assert_int_equal(setrlimit(RLIMIT_AS, &usual), 0);
    assert_status(status, ROOST_ERROR_MEMORY);
    assert_int_equal(call(commit(test).address, 0), 3);
}
