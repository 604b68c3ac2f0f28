/* Programs that LLVM compiled with statepoints, under a collector that moves every object at every
 * chance. */
#include "harness/heap.h"
#include "harness/test.h"
#include "managed/managed.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXIT_WRONG_OUTPUT 10
#define EXIT_FAULT 11

static const char *const variants[] = {MANAGED_VARIANTS};

static const managed_output vectors_output = {{1, 2, 3, 4, 20, 10, 5, 6, 7}, .count = 9};
static const managed_output exceptions_output = {
    {0, 0, 200, 100, 200, 1, 1, 100, 200, 2, 2, 100, 300, 3, 400}, .count = 15};

static bool prints_the_same(const managed_output *actual, const managed_output *expected)
{
    return actual->count == expected->count &&
           memcmp(actual->values, expected->values, sizeof actual->values) == 0;
}

static void check_run(const char *file, const char *program, const managed_output *expected)
{
    const managed_output actual = heap_run_moving(address_of(program));
    if (!prints_the_same(&actual, expected)) {
        fail_msg("%s of %s prints the wrong numbers", program, file);
    }
    assert_true(actual.count > 0 && actual.moves >= actual.count);
    assert_int_equal(actual.collections, actual.host_calls);
}

static void check_variants(const char *program, managed_output expected)
{
    heap_offer();
    for (size_t index = 0; index < LENGTH_OF(variants); index++) {
        char file[64];
        (void)snprintf(file, sizeof file, "%s-%s.o", program, variants[index]);
        for (link_mode mode = LAZY; mode <= last_mode(index); mode++) {
            restart(mode);
            assert_ok(link_files(file));
            check_run(file, program, &expected);
        }
    }
}

TEST(trees_survive)
{
    check_variants("trees", heap_run_still(trees));
}

TEST(derived_pointers_follow_their_arrays)
{
    check_variants("arrays", heap_run_still(arrays));
}

TEST(roots_are_found_in_growing_aligned_and_crowded_frames)
{
    check_variants("frames", heap_run_still(frames));
}

TEST(vectors_and_allocas_are_updated)
{
    check_variants("vectors", vectors_output);
}

TEST(landing_pads_get_their_exceptions_and_their_roots)
{
    check_variants("exceptions", exceptions_output);
}

TEST(a_partial_link_keeps_every_map)
{
    const managed_output expected[] = {heap_run_still(trees), heap_run_still(arrays),
                                       heap_run_still(frames), vectors_output, exceptions_output};
    const char *const programs[] = {"trees", "arrays", "frames", "vectors", "exceptions"};
    heap_offer();
    assert_ok(link_files("joined.o"));
    for (size_t index = 0; index < LENGTH_OF(programs); index++) {
        check_run("joined.o", programs[index], &expected[index]);
    }
}

static void leave_on_fault(int number)
{
    (void)number;
    _exit(EXIT_FAULT);
}

/* Runs the trees of an object in a child, and gives its exit status. */
static int status_of_trees(image object)
{
    const managed_output expected = heap_run_still(trees);
    restart(EAGER);
    assert_ok(roost_elf_add_memory(rig.linker, "trees.o", object.bytes, object.size, 0));
    assert_ok(roost_elf_link(rig.linker));
    const uintptr_t program = address_of("trees");
    const pid_t child = fork();
    if (child == 0) {
        (void)signal(SIGSEGV, leave_on_fault);
        (void)signal(SIGBUS, leave_on_fault);
        const managed_output actual = heap_run_moving(program);
        _exit(prints_the_same(&actual, &expected) ? 0 : EXIT_WRONG_OUTPUT);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

/* The first record is that of the allocation in tree_join, across which both children live. */
TEST(without_one_of_its_roots_the_program_fails)
{
    enum {
        MAP_HEADER = 16,
        FUNCTION = 24,
        RECORD_HEADER = 16,
        LOCATION = 12,
        CONSTANT = 4
    };
    heap_offer();
    for (size_t index = 0; index < 2 * LENGTH_OF(variants); index++) {
        char file[64];
        (void)snprintf(file, sizeof file, "trees-%s.o", variants[index / 2]);
        const image object = image_read(file);
        assert_int_equal(status_of_trees(object), 0);

        uint8_t *map = image_contents(object, ".llvm_stackmaps");
        uint8_t *locations = map + MAP_HEADER + map[4] * FUNCTION + RECORD_HEADER;
        assert_int_equal(locations[-2], 3 + 2 * 2);
        uint8_t *pair = locations + (3 + 2 * (index % 2)) * LOCATION;
        pair[0] = pair[LOCATION] = CONSTANT;
        assert_in_range(status_of_trees(object), EXIT_BAD_ROOT, EXIT_FAULT);
        free(object.bytes);
    }
}
