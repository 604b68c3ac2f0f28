/* Times linking, beside both of ORC's linkers. A turn starts with the files in memory and an empty
 * runtime or LLJIT. It ends when all code is linked, its frame rules are known, and every symbol's
 * address has been fetched. Neither side copies its input. */
#ifndef BENCH_WORK_LOAD_H
#define BENCH_WORK_LOAD_H

#include "harness/file.h"

typedef struct load_work load_work;

struct load_work {
    const file_image *files; /* objects, or archives to take whole */
    size_t file_count;
    const char *const *symbols; /* all that the files export */
    size_t symbol_count;
    /* Runs the linked code and checks its answers. There is an address for each symbol. */
    void (*exercise)(const load_work *work, const uintptr_t *addresses);
};

void load_compare(load_work *work, size_t rounds);

#endif
