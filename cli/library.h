/* Finds and loads the shared libraries that a linker's -l option would name. */
#ifndef CLI_LIBRARY_H
#define CLI_LIBRARY_H

#include <stddef.h>

typedef void *library_handle; /* from dlopen */

typedef struct library_list {
    library_handle *handles;
    size_t count;
} library_list;

void library_list_add(library_list *list, library_handle library);

/* Each of these loads libraries for good and adds them to `list`, or reports an error. */

/* Loads what -lNAME stands for, which through a linker script may be several libraries. ":FILE"
 * names a file exactly. */
void library_open(library_list *list, const char *name);

/* Loads one file, by the dynamic loader's rules. */
void library_open_file(library_list *list, const char *file);

#endif
