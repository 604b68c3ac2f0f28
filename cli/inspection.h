/* The command line's files, linked only to be looked at. */
#ifndef CLI_INSPECTION_H
#define CLI_INSPECTION_H

#include "host.h"

#include <roost/elf.h>

typedef enum inspection_depth {
    WITHOUT_DWARF,
    WITH_DWARF /* which each file must have */
} inspection_depth;

typedef struct inspection {
    host_scope *host;
    roost_runtime *runtime;
    roost_elf_linker *linker;
} inspection;

/* Links the files, or reports an error. */
inspection inspection_open(const command_line *line, inspection_depth depth);
void inspection_close(inspection *linked);

#endif
