/* The sides of the load cases. */
#include "work/load.h"

#include "harness/check.h"
#include "harness/compare.h"
#include "harness/gauge.h"
#include "peers/orc.h"

#include <roost/elf.h>
#include <roost/runtime.h>

#include <stdlib.h>

static void check_linked(const load_work *work, const uintptr_t *addresses)
{
    for (size_t index = 0; index < work->symbol_count; index++) {
        if (addresses[index] == 0) {
            fail("%s has no address", work->symbols[index]);
        }
    }
    work->exercise(work, addresses);
}

static roost_elf_linker *link_with_roost(roost_runtime *runtime, const load_work *work,
                                         uintptr_t *addresses)
{
    roost_elf_linker *linker = NULL;
    check_status(roost_elf_create(roost_runtime_root(runtime),
                                  ROOST_OPTIONS(roost_elf_options, .eager = true), &linker));
    for (size_t index = 0; index < work->file_count; index++) {
        const file_image *file = &work->files[index];
        check_status(roost_elf_add_memory(linker, "input", file->bytes, file->size,
                                          ROOST_ELF_WHOLE_ARCHIVE | ROOST_ELF_BORROW));
    }
    check_status(roost_elf_link(linker));
    for (size_t index = 0; index < work->symbol_count; index++) {
        check_status(roost_elf_find(linker, work->symbols[index], &addresses[index]));
    }
    return linker;
}

static double time_roost(void *context)
{
    const load_work *work = context;
    uintptr_t *addresses = allocate(work->symbol_count, sizeof *addresses);
    roost_runtime *runtime = NULL;
    check_status(roost_runtime_create(NULL, &runtime));

    uint64_t start = gauge_now();
    roost_elf_linker *linker = link_with_roost(runtime, work, addresses);
    double figure = gauge_milliseconds(start);

    check_linked(work, addresses);
    roost_elf_destroy(linker);
    roost_runtime_destroy(runtime);
    free(addresses);
    return figure;
}

static double time_orc(const load_work *work, orc_linker linker)
{
    uintptr_t *addresses = allocate(work->symbol_count, sizeof *addresses);
    orc_peer *peer = orc_peer_create(linker);

    uint64_t start = gauge_now();
    for (size_t index = 0; index < work->file_count; index++) {
        orc_peer_add(peer, work->files[index]);
    }
    orc_peer_find(peer, work->symbols, work->symbol_count, addresses);
    double figure = gauge_milliseconds(start);

    check_linked(work, addresses);
    orc_peer_destroy(peer);
    free(addresses);
    return figure;
}

static double time_jitlink(void *work)
{
    return time_orc(work, ORC_JITLINK);
}

static double time_runtime_dyld(void *work)
{
    return time_orc(work, ORC_RUNTIME_DYLD);
}

void load_compare(load_work *work, size_t rounds)
{
    compare(&(comparison){.roost = time_roost,
                          .peer = time_jitlink,
                          .other_peer = time_runtime_dyld,
                          .work = work,
                          .unit = "ms",
                          .rounds = rounds});
}
