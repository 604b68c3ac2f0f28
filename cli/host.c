/* Looks host symbols up: in the named libraries, in order, and then in the default ones. */
#include "host.h"

#include "library.h"
#include "report.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct host_scope {
    library_list named;
    library_list standard; /* libm and libc */
    library_list support;  /* what compilers and linker scripts add unasked, where installed */
};

static void open_if_installed(library_list *list, const char *file)
{
    library_handle library = dlopen(file, RTLD_LAZY);
    if (library != NULL) {
        library_list_add(list, library);
    }
}

host_scope *host_open(const word_list *names)
{
    host_scope *scope = allocate_or_report(1, sizeof *scope);
    library_open_file(&scope->standard, LIBM_SO);
    library_open_file(&scope->standard, LIBC_SO);
    open_if_installed(&scope->support, "libmvec.so.1");
    open_if_installed(&scope->support, LIBGCC_S_SO);
    for (size_t index = 0; index < names->count; index++) {
        library_open(&scope->named, names->words[index]);
    }
    dlerror();
    return scope;
}

void host_close(host_scope *scope)
{
    free(scope->named.handles);
    free(scope->standard.handles);
    free(scope->support.handles);
    free(scope);
}

/* The name may end in "@VERSION". */
static void *look_up(library_handle library, const char *name)
{
    const char *version = strchr(name, '@');
    if (version == NULL) {
        return dlsym(library, name);
    }
    char *plain =
        memcpy(allocate_or_report((size_t)(version - name) + 1, 1), name, (size_t)(version - name));
    void *address = dlvsym(library, plain, version + 1);
    free(plain);
    return address;
}

/* The first definition of `name` in the libraries or their dependencies, other than `excluded`. */
static void *search(const library_list *list, const char *name, const void *excluded)
{
    for (size_t index = 0; index < list->count; index++) {
        void *address = look_up(list->handles[index], name);
        if (address != NULL && address != excluded) {
            return address;
        }
    }
    return NULL;
}

/* glibc links these into each program from libc_nonshared.a. The command's copies serve. */
static uintptr_t find_unshared(const char *name)
{
    if (strcmp(name, "atexit") == 0) {
        return (uintptr_t)atexit;
    }
    if (strcmp(name, "at_quick_exit") == 0) {
        return (uintptr_t)at_quick_exit;
    }
    return strcmp(name, "pthread_atfork") == 0 ? (uintptr_t)pthread_atfork : 0;
}

uintptr_t host_find(void *scope, const char *name)
{
    const host_scope *host = scope;
    /* Every library depends on libc, whose definition must not hide that of a later library. */
    const void *standard = search(&host->standard, name, NULL);
    void *address = search(&host->named, name, standard);
    if (address == NULL) {
        /* If a preloaded library replaces libc's malloc, say, the program must use it too. */
        address =
            standard != NULL ? look_up(RTLD_DEFAULT, name) : search(&host->support, name, NULL);
    }
    dlerror(); /* leaves the program no stale message */
    return address != NULL ? (uintptr_t)address : find_unshared(name);
}
