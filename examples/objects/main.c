/* Runs the function `main` of a program. README.md describes the language. */
#include "calls.h"
#include "machine.h"

#include <inttypes.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define USAGE                                                                                      \
    "usage: objects [--stress] [--private] [--no-inline] [--trace] [--stats]\n"                    \
    "               [--save IMAGE | --image IMAGE] PROGRAM.ob"
#define STACK_MOST ((uintptr_t)4 << 20) /* that a program may use, but no more than half */

roost_runtime *runtime;
roost_stack *stack;
uintptr_t stack_limit;
bool stressing, tracing, inlining = true;

void die(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    fputc('\n', stderr);
    _Exit(EXIT_FAILURE);
}

void check(roost_status status)
{
    if (status != ROOST_OK) {
        die("objects: %s", roost_error_message());
    }
}

void trace(const char *format, ...)
{
    if (tracing) {
        va_list values;
        va_start(values, format);
        fputc('[', stderr);
        vfprintf(stderr, format, values);
        fputs("]\n", stderr);
        va_end(values);
    }
}

static void print_counters(void)
{
    for (const roost_counter *counter = roost_counter_next(runtime, NULL); counter != NULL;
         counter = roost_counter_next(runtime, counter)) {
        fprintf(stderr, "%-24s %" PRId64 "\n", roost_counter_name(counter),
                roost_counter_value(counter));
    }
}

static bool run(const char *module)
{
    check(module_load(module));
    roost_method id = method_id(module, "main", 0);
    if (method_find(id) == NULL) {
        die("%s.ob: there is no function main/0", module);
    }
    uint64_t result = 0;
    if (roost_call(stack, roost_entry_address(entry_for(id, 0)), NULL, 0, &result) == ROOST_OK) {
        return true;
    }
    fputs("uncaught exception: ", stderr);
    show(stderr, (struct object *)result);
    fputc('\n', stderr);
    return false;
}

int main(int count, char **arguments)
{
    roost_backend backend = ROOST_BACKEND_AUTOMATIC;
    bool stats = false;
    bool saving = false;
    const char *image = NULL;
    for (int index = 1; index < count - 1; index++) {
        if (strcmp(arguments[index], "--stress") == 0) {
            stressing = true;
        } else if (strcmp(arguments[index], "--private") == 0) {
            backend = ROOST_BACKEND_PRIVATE;
        } else if (strcmp(arguments[index], "--no-inline") == 0) {
            inlining = false;
        } else if (strcmp(arguments[index], "--trace") == 0) {
            tracing = true;
        } else if (strcmp(arguments[index], "--stats") == 0) {
            stats = true;
        } else if (image == NULL && index + 2 < count &&
                   (strcmp(arguments[index], "--save") == 0 ||
                    strcmp(arguments[index], "--image") == 0)) {
            saving = strcmp(arguments[index], "--save") == 0;
            image = arguments[++index];
        } else {
            die(USAGE);
        }
    }
    char *path = arguments[count - 1];
    char *suffix = strrchr(path, '.');
    if (count < 2 || suffix == NULL || strcmp(suffix, ".ob") != 0) {
        die(USAGE);
    }
    *suffix = '\0';
    const char *module = permanent_text("%s", basename(path));

    setvbuf(stdout, NULL, _IOLBF, 0);
    calls_start(backend);
    check(roost_builder_create(runtime, ROOST_OPTIONS(roost_builder_options, .portable = saving),
                               &builder));
    check(roost_stack_create(runtime, NULL, &stack));
    roost_window bounds = roost_stack_bounds(stack);
    stack_limit = bounds.high - MIN(STACK_MOST, (bounds.high - bounds.low) / 2);
    program_start(dirname(path));
    if (saving) {
        image_begin();
    } else if (image != NULL) {
        image_open(image);
    }
    bool finished = run(module);
    if (saving) {
        image_save(image);
    }
    if (stats) {
        print_counters();
    }
    roost_builder_destroy(builder);
    roost_runtime_destroy(runtime);
    return finished ? EXIT_SUCCESS : EXIT_FAILURE;
}
