/* roost run: links the files and stands in for the C start-up code.
 *
 * Nothing is ever torn down, since the program's threads may run until the process is gone. */
#include "allocator.h"
#include "commands.h"
#include "host.h"
#include "report.h"
#include "watch.h"

#include <roost/counter.h>
#include <roost/elf.h>
#include <roost/runtime.h>

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef int (*main_function)(int argc, char **argv, char **environment);

/* These last as long as the process, and exit handlers take no argument. */
static roost_runtime *runtime;
static roost_elf_linker *linker;
static host_scope *volatile host; /* volatile keeps it in sight of a leak checker */
static pid_t first_process;

static void print_counters(void)
{
    if (getpid() != first_process) {
        return;
    }
    fflush(stdout);
    for (const roost_counter *counter = roost_counter_next(runtime, NULL); counter != NULL;
         counter = roost_counter_next(runtime, counter)) {
        dprintf(STDERR_FILENO, "%-24s %10" PRId64 "\n", roost_counter_name(counter),
                roost_counter_value(counter));
    }
}

static void run_destructors(void)
{
    watch_stop();
    roost_elf_run_destructors(linker);
}

static void call_at_exit(void (*handler)(void))
{
    if (atexit(handler) != 0) {
        report_error("out of memory");
    }
}

static void report_failed_install(void *user, roost_status status)
{
    (void)user;
    report_unless_ok(status);
}

/* Adds the compiler's support routines, if they are installed; the host has most in any case. The
 * archive is mapped rather than read, because few programs need any of its megabytes. */
static void add_support_archive(void)
{
    int file = open(SUPPORT_ARCHIVE, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return;
    }
    size_t size = (size_t)lseek(file, 0, SEEK_END);
    const void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    if (bytes == MAP_FAILED) {
        report_error("%s: %s", SUPPORT_ARCHIVE, strerror(errno));
    }
    close(file);
    report_unless_ok(roost_elf_add_memory(linker, SUPPORT_ARCHIVE, bytes, size, ROOST_ELF_BORROW));
}

static main_function link_program(const command_line *line)
{
    host = host_open(&line->libraries);
    const roost_elf_options *options = ROOST_OPTIONS(
        roost_elf_options, .host = host_find, .user = host, .failure = report_failed_install,
        .eager = line->eager, .reloadable = line->watch);
    report_unless_ok(roost_runtime_create(
        ROOST_OPTIONS(roost_runtime_options, .allocator = allocator_start()), &runtime));
    report_unless_ok(roost_elf_create(roost_runtime_root(runtime), options, &linker));
    for (size_t index = 0; index < line->files.count; index++) {
        report_unless_ok(roost_elf_add_file(linker, line->files.words[index], 0));
    }
    add_support_archive();
    uintptr_t address = 0;
    report_unless_ok(roost_elf_require(linker, "main"));
    report_unless_ok(roost_elf_link(linker));
    report_unless_ok(roost_elf_find(linker, "main", &address));
    return (main_function)address;
}

int command_run(const command_line *line)
{
    if (line->watch) {
        watch_open(&line->files);
    }
    main_function program = link_program(line);

    /* Handlers run last to first, so these two come after any that the program adds. */
    first_process = getpid();
    if (line->stats) {
        call_at_exit(print_counters);
    }
    call_at_exit(run_destructors);

    int argc = (int)line->program_arguments.count;
    char **argv = line->program_arguments.words;
    program_invocation_name = argv[0];
    program_invocation_short_name = basename(argv[0]);
    errno = 0;
    report_unless_ok(roost_elf_run_constructors(linker, argc, argv, environ));
    if (line->watch) {
        watch_start(linker, &line->program_arguments);
    }
    return program(argc, argv, environ);
}
