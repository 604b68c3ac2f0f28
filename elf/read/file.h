/* Reads a whole file into an arena. Code is installed from these bytes long after the link, so
 * they are a copy: a mapping would change, or fault, when the file is rebuilt. */
#ifndef ELF_READ_FILE_H
#define ELF_READ_FILE_H

#include "base/arena.h"
#include "base/bytes.h"

roost_status file_read(arena *memory, const char *path, span *contents);

#endif
