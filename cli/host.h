/* The symbols that a program may take from outside its own files: those that a normal link would
 * find in its -l libraries and the default ones, and none from the command's other libraries. */
#ifndef CLI_HOST_H
#define CLI_HOST_H

#include "arguments.h"

#include <stdint.h>

typedef struct host_scope host_scope;

/* Loads the named libraries and the default ones for good, or reports an error. */
host_scope *host_open(const word_list *names);

/* Frees the scope. Its libraries stay loaded. */
void host_close(host_scope *scope);

/* A roost_elf_host whose user pointer is a scope. Thread-safe. */
uintptr_t host_find(void *scope, const char *name);

#endif
