/* What roost run --watch says of each reload, on standard error. */
#ifndef CLI_CHANGES_H
#define CLI_CHANGES_H

#include <roost/elf.h>

/* Prints a line with one write, so that the program's own output cannot split it. */
void changes_say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Reloads the builds and says what that changed. It says nothing if it fails. */
roost_status changes_reload(roost_elf_linker *linker, const roost_elf_build *builds, size_t count);

#endif
