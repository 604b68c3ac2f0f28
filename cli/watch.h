/* roost run --watch: reloads the program's objects, on a thread of its own, as they are rebuilt. */
#ifndef CLI_WATCH_H
#define CLI_WATCH_H

#include "arguments.h"

#include <roost/elf.h>

/* Starts to note changes to those of the files that are objects. It comes before they are read, so
 * that none is missed. */
void watch_open(const word_list *files);

/* Starts to reload them. From now on the linker is the watching thread's. */
void watch_start(roost_elf_linker *linker, const word_list *program_arguments);

/* Waits for a reload in progress and allows no more, which hands the linker back. */
void watch_stop(void);

#endif
