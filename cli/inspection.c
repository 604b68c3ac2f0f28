/* Links with the option `inspect`, which takes every member and lets symbols be undefined. */
#include "inspection.h"

#include "report.h"

#include <roost/runtime.h>

inspection inspection_open(const command_line *line, inspection_depth depth)
{
    inspection linked = {.host = host_open(&line->libraries)};
    report_unless_ok(roost_runtime_create(NULL, &linked.runtime));
    report_unless_ok(
        roost_elf_create(roost_runtime_root(linked.runtime),
                         ROOST_OPTIONS(roost_elf_options, .host = host_find, .user = linked.host,
                                       .inspect = true, .debug = depth == WITH_DWARF),
                         &linked.linker));
    for (size_t index = 0; index < line->files.count; index++) {
        report_unless_ok(roost_elf_add_file(linked.linker, line->files.words[index], 0));
    }
    report_unless_ok(roost_elf_link(linked.linker));
    if (depth == WITH_DWARF) {
        report_unless_ok(roost_elf_check_debug(linked.linker));
    }
    return linked;
}

void inspection_close(inspection *linked)
{
    roost_elf_destroy(linked->linker);
    roost_runtime_destroy(linked->runtime);
    host_close(linked->host);
}
