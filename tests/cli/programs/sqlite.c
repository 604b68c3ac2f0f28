/* Runs the statements on standard input against a database in memory, and prints rows and errors.
 * It adds the SQL function reversed(text), so that SQLite calls back into another object. */
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

static void reverse_text(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    const unsigned char *text = sqlite3_value_text(values[0]);
    sqlite3_str *reversed = sqlite3_str_new(NULL);
    for (int index = sqlite3_value_bytes(values[0]); index > 0; index--) {
        sqlite3_str_appendchar(reversed, 1, (char)text[index - 1]);
    }
    sqlite3_result_text(context, sqlite3_str_finish(reversed), -1, sqlite3_free);
}

static int print_row(void *unused, int count, char **values, char **names)
{
    (void)unused;
    (void)names;
    for (int index = 0; index < count; index++) {
        printf("%s%c", values[index] != NULL ? values[index] : "NULL",
               index + 1 < count ? '|' : '\n');
    }
    return SQLITE_OK;
}

int main(void)
{
    sqlite3 *database = NULL;
    if (sqlite3_open(":memory:", &database) != SQLITE_OK ||
        sqlite3_create_function(database, "reversed", 1, SQLITE_UTF8, NULL, reverse_text, NULL,
                                NULL) != SQLITE_OK) {
        return EXIT_FAILURE;
    }
    char statement[4096];
    size_t size = 0;
    for (int byte = 0; size + 1 < sizeof statement && (byte = getchar()) != EOF;) {
        statement[size++] = (char)byte;
        statement[size] = '\0';
        if (byte == ';' && sqlite3_complete(statement)) {
            if (sqlite3_exec(database, statement, print_row, NULL, NULL) != SQLITE_OK) {
                printf("error: %s\n", sqlite3_errmsg(database));
            }
            size = 0;
        }
    }
    return sqlite3_close(database) == SQLITE_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
