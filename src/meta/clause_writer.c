/* The ends of all ranges cut the code into stretches. Clauses are painted onto those from the
 * outermost in, and one nests exactly if all that it paints over has a single colour: its outer
 * clause. */
#include "base/error.h"
#include "base/sort.h"
#include "meta/clause_table.h"

typedef struct canvas {
    uint64_t *cuts;
    uint32_t *cells; /* a row of the stretches for each cut */
    size_t count;
} canvas;

static void cut(canvas *code, const guarded_range *ranges, size_t range_count)
{
    for (size_t i = 0; i < range_count; i++) {
        code->cuts[2 * i] = ranges[i].start;
        code->cuts[2 * i + 1] = ranges[i].end;
    }
    sort_words(code->cuts, 2 * range_count);
    for (size_t i = 0; i < 2 * range_count; i++) {
        if (code->count == 0 || code->cuts[code->count - 1] != code->cuts[i]) {
            code->cells[code->count * STRETCH_COLUMNS + STRETCH_START] = (uint32_t)code->cuts[i];
            code->cells[code->count * STRETCH_COLUMNS + STRETCH_INNERMOST] = 0;
            code->cuts[code->count++] = code->cuts[i];
        }
    }
}

static roost_status paint(const canvas *code, uint32_t *clauses, const guarded_range *ranges,
                          size_t range_count)
{
    for (size_t i = range_count; i-- != 0;) {
        const guarded_range *range = &ranges[i];
        uint32_t *outer = &clauses[(range->clause - 1) * CLAUSE_COLUMNS + CLAUSE_OUTER];
        size_t at = words_below(code->cuts, code->count, range->start);
        if (i + 1 == range_count || ranges[i + 1].clause != range->clause) {
            *outer = code->cells[at * STRETCH_COLUMNS + STRETCH_INNERMOST];
        }
        for (; code->cuts[at] < range->end; at++) {
            uint32_t *colour = &code->cells[at * STRETCH_COLUMNS + STRETCH_INNERMOST];
            if (*colour != *outer) {
                /* Of two clauses, the one with the lower number is inside; zero is outside all. */
                return roost_fail(ROOST_ERROR_ARGUMENT,
                                  "clause %u overlaps clause %zu, but does not lie within it",
                                  range->clause - 1, size_min(*colour - 1, *outer - 1));
            }
            *colour = range->clause;
        }
    }
    return ROOST_OK;
}

static size_t merge_equal_neighbours(const canvas *code)
{
    size_t kept = 1;
    for (size_t i = 1; i < code->count; i++) {
        const uint32_t *row = &code->cells[i * STRETCH_COLUMNS];
        if (row[STRETCH_INNERMOST] !=
            code->cells[(kept - 1) * STRETCH_COLUMNS + STRETCH_INNERMOST]) {
            memmove(&code->cells[kept++ * STRETCH_COLUMNS], row, STRETCH_COLUMNS * sizeof *row);
        }
    }
    return kept;
}

roost_status clause_table_write(buffer *out, const roost_allocator *allocator, uint32_t *clauses,
                                size_t clause_count, const guarded_range *ranges,
                                size_t range_count)
{
    const size_t size = 2 * range_count * (sizeof(uint64_t) + STRETCH_COLUMNS * sizeof(uint32_t));
    canvas code = {.cuts = allocate(allocator, size)};
    if (!code.cuts) {
        return fail_memory();
    }
    code.cells = (uint32_t *)(code.cuts + 2 * range_count);
    cut(&code, ranges, range_count);
    roost_status status = paint(&code, clauses, ranges, range_count);
    if (status == ROOST_OK &&
        !(bit_table_write(out, allocator, code.cells, merge_equal_neighbours(&code),
                          STRETCH_COLUMNS) &&
          bit_table_write(out, allocator, clauses, clause_count, CLAUSE_COLUMNS))) {
        status = fail_memory();
    }
    release(allocator, code.cuts, size);
    return status;
}
