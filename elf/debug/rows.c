/* Merges a subprogram's ranges with the line table into the rows of each of its functions.
 *
 * Ranges come outermost first, so painting them over the function's bytes in that order leaves each
 * byte with its innermost copy. A row starts wherever that or the line changes.
 *
 * The first function of a subprogram keeps every copy, even one with no instruction left. The
 * others, such as a .cold part, keep those that they have instructions of, and the ones around. */
#include "base/report.h"
#include "debug/reader.h"

static Dwarf_Addr start_of(const function *item)
{
    return debug_address(item->home, item->offset);
}

static function_source *source_of(const function *item)
{
    return &item->home->owner->debug->functions[function_token(item)];
}

/* The first linked function of the address's section that ends after it, or NULL. */
static const function *function_from(const object *owner, Dwarf_Addr address)
{
    const uint64_t index = address >> 32;
    const section *home = index < owner->section_count ? owner->sections[index] : NULL;
    if (!home || home->discarded) {
        return NULL;
    }
    size_t low = 0;
    for (size_t high = home->function_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (start_of(&home->functions[middle]) + home->functions[middle].size <= address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < home->function_count ? &home->functions[low] : NULL;
}

static void paint(const debug_reader *reader, const function *item, roost_inlining *innermost)
{
    const Dwarf_Addr start = start_of(item);
    const Dwarf_Addr end = start + item->size;
    memset(innermost, 0, item->size * sizeof *innermost);
    for (size_t index = 0; index < reader->ranges.count; index++) {
        const code_range range = WORK_ITEMS(reader->ranges, code_range)[index];
        for (Dwarf_Addr at = range.start > start ? range.start : start; at < range.end && at < end;
             at++) {
            innermost[at - start] = range.inlining;
        }
    }
}

/* Sets `numbers[n]` to what the function calls the subprogram's copy n, and returns how many. */
static uint32_t number_copies(const debug_reader *reader, const function *item, bool is_first,
                              roost_inlining *numbers)
{
    const inlined_copy *copies = WORK_ITEMS(reader->copies, inlined_copy);
    const roost_inlining *innermost = reader->innermost.bytes;
    for (size_t copy = 0; copy <= reader->copies.count; copy++) {
        numbers[copy] = is_first;
    }
    for (uint32_t at = 0; at < item->size; at++) {
        for (roost_inlining copy = innermost[at]; copy != 0 && numbers[copy] == 0;
             copy = copies[copy - 1].call.inlining) {
            numbers[copy] = 1;
        }
    }
    uint32_t count = 0;
    numbers[0] = 0;
    for (size_t copy = 1; copy <= reader->copies.count; copy++) {
        numbers[copy] = numbers[copy] != 0 ? ++count : 0;
    }
    return count;
}

static roost_status keep_copies(debug_reader *reader, const function *item, bool is_first)
{
    roost_inlining *numbers =
        scratch_reserve(&reader->numbers, (reader->copies.count + 1) * sizeof *numbers, 0);
    if (!numbers) {
        return FAIL_MEMORY();
    }
    const uint32_t count = number_copies(reader, item, is_first, numbers);
    inlined_copy *kept = ARENA_NEW(reader->memory, inlined_copy, count);
    if (!kept) {
        return FAIL_MEMORY();
    }
    for (size_t index = 0; index < reader->copies.count; index++) {
        if (numbers[index + 1] != 0) {
            inlined_copy *copy = &kept[numbers[index + 1] - 1];
            *copy = WORK_ITEMS(reader->copies, inlined_copy)[index];
            copy->call.inlining = numbers[copy->call.inlining];
            copy->is_listed = is_first && copy->inlinee->last_inliner != item;
            copy->inlinee->last_inliner = item;
            copy->inlinee->is_inlined = true;
        }
    }
    source_of(item)->copies = kept;
    source_of(item)->copy_count = count;
    return ROOST_OK;
}

/* libdw has sorted the lines by address. Past the last one, this gives the highest there is. */
static Dwarf_Addr line_address(const debug_reader *reader, size_t index)
{
    Dwarf_Addr address = UINT64_MAX;
    if (index < reader->line_count) {
        (void)dwarf_lineaddr(dwarf_onesrcline(reader->lines, index), &address);
    }
    return address;
}

static size_t count_lines_up_to(const debug_reader *reader, Dwarf_Addr address)
{
    size_t low = 0;
    for (size_t high = reader->line_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (line_address(reader, middle) <= address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Gives the position that holds after the first `count` lines. */
static roost_status read_position(debug_reader *reader, size_t count, roost_origin *origin)
{
    *origin = (roost_origin){0};
    Dwarf_Line *line = count != 0 ? dwarf_onesrcline(reader->lines, count - 1) : NULL;
    bool is_end = false;
    if (dwarf_lineendsequence(line, &is_end) != 0 || is_end) {
        return ROOST_OK;
    }
    int number = 0;
    int column = 0;
    Dwarf_Files *files = NULL;
    size_t file = 0;
    if (dwarf_lineno(line, &number) != 0 || dwarf_linecol(line, &column) != 0 ||
        dwarf_line_file(line, &files, &file) != 0) {
        return FAIL_DAMAGED(reader, "a line");
    }
    origin->line = (uint32_t)number;
    origin->column = (uint32_t)column;
    return debug_path(reader, files, file, &origin->file);
}

static bool is_same_origin(roost_origin left, roost_origin right)
{
    return left.file == right.file && left.line == right.line && left.column == right.column &&
           left.inlining == right.inlining;
}

static roost_status gather_rows(debug_reader *reader, const function *item)
{
    const roost_inlining *innermost = reader->innermost.bytes;
    const roost_inlining *numbers = reader->numbers.bytes;
    roost_origin last = {0};
    roost_origin origin = {0};
    Dwarf_Addr next_line = 0;
    size_t passed = count_lines_up_to(reader, start_of(item));
    reader->rows.count = 0;
    for (uint32_t at = 0; at < item->size; at++) {
        if (next_line <= start_of(item) + at) {
            while ((next_line = line_address(reader, passed)) <= start_of(item) + at) {
                passed++;
            }
            TRY(read_position(reader, passed, &origin));
        }
        origin.inlining = numbers[innermost[at]];
        if (!is_same_origin(origin, last)) {
            source_row *row = WORK_ADD(&reader->rows, source_row);
            if (!row) {
                return FAIL_MEMORY();
            }
            *row = (source_row){origin, item->offset + at};
            last = origin;
        }
    }
    return ROOST_OK;
}

static roost_status describe(debug_reader *reader, const function *item, const routine *subject,
                             bool is_first)
{
    roost_inlining *innermost =
        scratch_reserve(&reader->innermost, item->size * sizeof *innermost, 0);
    if (!innermost) {
        return FAIL_MEMORY();
    }
    paint(reader, item, innermost);
    TRY(keep_copies(reader, item, is_first));
    TRY(gather_rows(reader, item));
    source_row *rows = ARENA_NEW(reader->memory, source_row, reader->rows.count);
    if (!rows) {
        return FAIL_MEMORY();
    }
    for (size_t index = 0; index < reader->rows.count; index++) {
        rows[index] = WORK_ITEMS(reader->rows, source_row)[index];
    }
    function_source *source = source_of(item);
    source->subject = subject;
    source->rows = rows;
    source->row_count = (uint32_t)reader->rows.count;
    return ROOST_OK;
}

/* Compilers name clones and parts with a suffix after a dot. Rust has dots in whole names too. */
static bool is_body_of(const function *item, const routine *subject)
{
    return item->name && (!strchr(item->name, '.') || strcmp(item->name, subject->name) == 0);
}

roost_status debug_describe_subprogram(debug_reader *reader, routine *subject)
{
    bool is_first = true;
    const code_range *ranges = WORK_ITEMS(reader->ranges, code_range);
    for (size_t index = 0; index < reader->ranges.count && ranges[index].inlining == 0; index++) {
        for (const function *item = function_from(reader->owner, ranges[index].start);
             item && start_of(item) < ranges[index].end;
             item = function_from(reader->owner, start_of(item) + item->size)) {
            if (source_of(item)->rows) {
                continue;
            }
            if (is_first && !subject->body && is_body_of(item, subject)) {
                subject->body = item;
            }
            TRY(describe(reader, item, subject, is_first));
            is_first = false;
        }
    }
    return ROOST_OK;
}

roost_status debug_describe_rest(debug_reader *reader)
{
    reader->copies.count = 0;
    reader->ranges.count = 0;
    for (size_t index = 0; index < reader->line_count; index++) {
        const Dwarf_Addr address = line_address(reader, index);
        const function *item = function_from(reader->owner, address);
        /* The end of this unit's code may be the start of another's. */
        if (item && !source_of(item)->rows && start_of(item) <= address &&
            dwarf_haspc(&reader->unit, address) > 0) {
            TRY(describe(reader, item, NULL, true));
        }
    }
    return ROOST_OK;
}
