/* Bytes per safepoint, PCs included, beside the .llvm_stackmaps section that they came from.
 *
 * The object has 200 functions of 10 statepoints, with 0 to 8 references live at each. It is linked
 * with and without that section, and Roost's figure is the difference in bytes.metadata. Every
 * safepoint and root must then be there to read back. */
#include "harness/check.h"
#include "harness/compare.h"
#include "harness/file.h"
#include "work/program.h"

#include <stdlib.h>

#define SAFEPOINT_COUNT 2000

static void check_maps(const linked_program *program, bool mapped)
{
    long safepoints = 0;
    long roots = 0;
    roost_reader reader;
    roost_read_begin(program->runtime, &reader);
    for (const roost_code *code = NULL; (code = roost_lookup_next(&reader, code)) != NULL;) {
        roost_safepoint safepoint;
        for (size_t number = 0; roost_code_safepoint_at(code, number, &safepoint); number++) {
            safepoints++;
            roots += safepoint.root_count;
        }
    }
    roost_read_end(&reader);
    const long *root_total = (const long *)program_find(program, "root_total");
    check(safepoints == (mapped ? SAFEPOINT_COUNT : 0), "Roost has the wrong number of safepoints");
    check(roots == (mapped ? *root_total : 0), "Roost has the wrong number of roots");
}

static double weigh_metadata(const char *path, bool mapped)
{
    linked_program program = program_link(path, NULL);
    check_maps(&program, mapped);
    int64_t bytes = roost_counter_value(roost_counter_find(program.runtime, "bytes.metadata"));
    program_destroy(&program);
    return (double)bytes;
}

static double weigh_roost(void *work)
{
    (void)work;
    double with_maps = weigh_metadata(PROGRAM_DIRECTORY "/maps.o", true);
    double without = weigh_metadata(PROGRAM_DIRECTORY "/maps-removed.o", false);
    return (with_maps - without) / SAFEPOINT_COUNT;
}

static double weigh_section(void *work)
{
    (void)work;
    file_image section = file_read(PROGRAM_DIRECTORY "/maps.section");
    free(section.bytes);
    return (double)section.size / SAFEPOINT_COUNT;
}

int main(void)
{
    compare(&(comparison){.roost = weigh_roost, .peer = weigh_section, .unit = "B", .rounds = 1});
    return EXIT_SUCCESS;
}
