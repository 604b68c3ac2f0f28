/* Time to link every member of the system's libsqlite3.a, measured as work/load.h describes.
 *
 * The symbols are those in the archive's index. After each turn the linked SQLite fills a table
 * and answers a query on it. */
#include "harness/check.h"
#include "work/load.h"

#include <ar.h>
#include <endian.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>

/* The linked copy of one of SQLite's functions, with its type. */
#define LINKED(function) ((__typeof__(&(function)))find_address(work, addresses, #function))

#define ROW_COUNT 1000
#define SUM_OF_SQUARES (ROW_COUNT * (ROW_COUNT + 1L) * (2 * ROW_COUNT + 1) / 6)

static const char script[] =
    "CREATE TABLE squares(root INTEGER PRIMARY KEY, square INTEGER UNIQUE);"
    "WITH RECURSIVE roots(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM roots WHERE n < %d)"
    "  INSERT INTO squares SELECT n, n * n FROM roots;"
    "SELECT sum(square) FROM squares WHERE sqrt(square) = root;";

static uintptr_t find_address(const load_work *work, const uintptr_t *addresses, const char *name)
{
    for (size_t index = 0; index < work->symbol_count; index++) {
        if (strcmp(work->symbols[index], name) == 0) {
            return addresses[index];
        }
    }
    fail("the archive lacks %s", name);
}

static int take_sum(void *sum, int column_count, char **values, char **names)
{
    (void)names;
    check(column_count == 1 && values[0] != NULL, "SQLite gave no sum");
    *(long *)sum = strtol(values[0], NULL, 10);
    return SQLITE_OK;
}

static void run_query(const load_work *work, const uintptr_t *addresses)
{
    sqlite3 *database = NULL;
    check(LINKED(sqlite3_open)(":memory:", &database) == SQLITE_OK, "SQLite did not open");
    char *text = LINKED(sqlite3_mprintf)(script, ROW_COUNT);
    long sum = 0;
    if (LINKED(sqlite3_exec)(database, text, take_sum, &sum, NULL) != SQLITE_OK) {
        fail("SQLite: %s", LINKED(sqlite3_errmsg)(database));
    }
    check(sum == SUM_OF_SQUARES, "SQLite gave the wrong sum");
    LINKED(sqlite3_free)(text);
    check(LINKED(sqlite3_close)(database) == SQLITE_OK, "SQLite did not close");
    check(LINKED(sqlite3_shutdown)() == SQLITE_OK, "SQLite did not shut down");
}

/* The index is the first member: a big-endian count, that many offsets, and that many names. */
static const char **list_symbols(file_image archive, size_t *count)
{
    static const char opening[] = ARMAG "/ ";
    uint32_t word = 0;
    size_t offset = SARMAG + sizeof(struct ar_hdr);
    check(archive.size > offset + sizeof word &&
              memcmp(archive.bytes, opening, strlen(opening)) == 0,
          "the archive has no index");
    memcpy(&word, archive.bytes + offset, sizeof word);
    *count = be32toh(word);
    offset += (1 + *count) * sizeof word;

    const char **symbols = allocate(*count, sizeof *symbols);
    for (size_t index = 0; index < *count; index++) {
        check(offset < archive.size, "the archive's index is cut short");
        symbols[index] = (const char *)archive.bytes + offset;
        offset += strnlen(symbols[index], archive.size - offset) + 1;
    }
    return symbols;
}

int main(void)
{
    file_image archive = file_read(SQLITE_ARCHIVE);
    size_t symbol_count = 0;
    const char **symbols = list_symbols(archive, &symbol_count);
    load_compare(&(load_work){&archive, 1, symbols, symbol_count, run_query}, 21);
    free(symbols);
    free(archive.bytes);
    return EXIT_SUCCESS;
}
