/* roost verify: checks the checksum and every table of each image, whoever wrote it. */
#include "commands.h"
#include "inspection.h"
#include "report.h"

#include <stdlib.h>

static roost_status verify(void *user, const char *image, roost_elf_linker *linker)
{
    (void)user;
    const roost_status status = roost_elf_verify(linker);
    if (status == ROOST_OK) {
        printf("%s: ok\n", image);
    }
    return status;
}

int command_verify(const command_line *line)
{
    const bool all_pass = inspect_files(line, WITHOUT_DWARF, verify, NULL);
    report_unless_written();
    return all_pass ? EXIT_SUCCESS : EXIT_ERROR;
}
