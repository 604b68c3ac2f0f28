/* Saved size of Duktape's map from inlinees to inliners, beside sorted pairs of 32-bit tokens.
 *
 * libroost-elf links Duktape, compiled by gcc at -O2 -g, and its commits fill the map, in which a
 * function's cold part is a method of its own. Roost's figure is the whole saved table: its index,
 * its module's name and id, and its checksum. The map must have every pair that the DWARF has, and
 * another runtime must find the same pairs in the table alone. */
#include "harness/check.h"
#include "harness/compare.h"
#include "harness/file.h"

#include <roost/elf.h>
#include <roost/roost.h>

#include <stdlib.h>
#include <string.h>

#define MOST_PAIRS 20000

typedef struct token_pair {
    uint32_t inlinee, inliner;
} token_pair;

typedef struct pair_list {
    token_pair pairs[MOST_PAIRS];
    size_t count;
} pair_list;

typedef struct inliner_work {
    roost_runtime *runtime;
    roost_module module;
    uint32_t last_inlinee;
    pair_list declared; /* by the DWARF */
    pair_list recorded; /* sorted */
} inliner_work;

static void add_pair(pair_list *list, roost_module module, roost_method inlinee,
                     roost_method inliner)
{
    check(inlinee.module == module && inliner.module == module,
          "Duktape is more than one module, so tokens alone cannot name its methods");
    check(list->count < MOST_PAIRS, "there are too many pairs");
    list->pairs[list->count++] = (token_pair){inlinee.token, inliner.token};
}

static void note_declared(void *context, const roost_elf_inliner *found)
{
    inliner_work *work = context;
    if (work->declared.count == 0) {
        work->module = found->method.module;
    }
    if (found->inlinee_method.token > work->last_inlinee) {
        work->last_inlinee = found->inlinee_method.token;
    }
    add_pair(&work->declared, work->module, found->inlinee_method, found->method);
}

static void list_pairs(roost_runtime *runtime, roost_module module, uint32_t last_inlinee,
                       pair_list *list)
{
    static roost_method inliners[MOST_PAIRS];
    list->count = 0;
    for (roost_method inlinee = {module, 0}; inlinee.token <= last_inlinee; inlinee.token++) {
        roost_inliners_answer answer;
        check_status(roost_inliners_find(runtime, inlinee, inliners, MOST_PAIRS, &answer));
        check(!answer.is_incomplete && answer.count <= MOST_PAIRS, "an answer is incomplete");
        for (size_t index = 0; index < answer.count; index++) {
            add_pair(list, module, inlinee, inliners[index]);
        }
    }
}

static int order_pairs(const void *left, const void *right)
{
    const token_pair *a = left;
    const token_pair *b = right;
    return a->inlinee != b->inlinee ? (a->inlinee > b->inlinee) - (a->inlinee < b->inlinee)
                                    : (a->inliner > b->inliner) - (a->inliner < b->inliner);
}

static void read_map(inliner_work *work, roost_elf_linker *linker)
{
    check_status(roost_elf_inliners(linker, NULL, note_declared, work));
    check(work->declared.count != 0, "nothing was inlined");
    list_pairs(work->runtime, work->module, work->last_inlinee, &work->recorded);
    for (size_t index = 0; index < work->declared.count; index++) {
        check(bsearch(&work->declared.pairs[index], work->recorded.pairs, work->recorded.count,
                      sizeof(token_pair), order_pairs) != NULL,
              "the map lacks a pair");
    }
}

static void check_table(const inliner_work *work, const uint8_t *bytes, size_t size)
{
    static pair_list saved;
    roost_runtime *runtime = NULL;
    roost_module module = 0;
    check_status(roost_inliners_verify(bytes, size));
    check_status(roost_runtime_create(NULL, &runtime));
    check_status(roost_module_intern(runtime, roost_module_name(work->runtime, work->module),
                                     roost_module_identity(work->runtime, work->module), &module));
    check_status(roost_inliners_attach(roost_runtime_root(runtime), bytes, size));
    list_pairs(runtime, module, work->last_inlinee, &saved);
    check(saved.count == work->recorded.count &&
              memcmp(saved.pairs, work->recorded.pairs, saved.count * sizeof(token_pair)) == 0,
          "the table has other pairs than the map");
    roost_runtime_destroy(runtime);
}

static double weigh_roost(void *context)
{
    const inliner_work *work = context;
    size_t size = 0;
    check_status(roost_inliners_save(work->runtime, NULL, 0, NULL, 0, &size));
    uint8_t *bytes = allocate(size, 1);
    check_status(roost_inliners_save(work->runtime, NULL, 0, bytes, size, &size));
    check_table(work, bytes, size);
    free(bytes);
    return (double)size;
}

static double weigh_pairs(void *context)
{
    const inliner_work *work = context;
    return (double)(work->recorded.count * sizeof(token_pair));
}

int main(void)
{
    static inliner_work work;
    file_image object = file_read(DUKTAPE_OBJECT);
    roost_elf_linker *linker = NULL;
    check_status(roost_runtime_create(NULL, &work.runtime));
    check_status(roost_elf_create(roost_runtime_root(work.runtime),
                                  ROOST_OPTIONS(roost_elf_options, .eager = true, .debug = true),
                                  &linker));
    check_status(roost_elf_add_memory(linker, "duktape.o", object.bytes, object.size, 0));
    check_status(roost_elf_link(linker));
    read_map(&work, linker);
    compare(&(comparison){
        .roost = weigh_roost, .peer = weigh_pairs, .work = &work, .unit = "B", .rounds = 1});
    roost_elf_destroy(linker);
    roost_runtime_destroy(work.runtime);
    free(object.bytes);
    return EXIT_SUCCESS;
}
