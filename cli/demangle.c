/* Demangles through libstdc++. That is loaded at the first mangled name, so that running a program
 * neither waits for it nor needs it. Without it, names stay as they are. */
#include "demangle.h"

#include "report.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef char *(*demangler)(const char *name, char *buffer, size_t *size, int *status);

static demangler find_demangler(void)
{
    static bool has_looked;
    static demangler found;
    if (!has_looked) {
        void *library = dlopen("libstdc++.so.6", RTLD_LAZY);
        found = library != NULL ? (demangler)(uintptr_t)dlsym(library, "__cxa_demangle") : NULL;
        has_looked = true;
    }
    return found;
}

static char *with_suffix(const char *name, const char *suffix)
{
    char *joined = NULL;
    const int length =
        suffix != NULL ? asprintf(&joined, "%s (%s)", name, suffix) : asprintf(&joined, "%s", name);
    if (length < 0) {
        report_error("out of memory");
    }
    return joined;
}

/* LLVM writes a compiler's suffix as "f() (.cold)", so it is taken off first. A dot may also be
 * part of a name, as in Rust: the suffix starts at the first one that follows a whole name. */
char *demangle(const char *name)
{
    const demangler expand = strncmp(name, "_Z", 2) == 0 ? find_demangler() : NULL;
    char *stem = with_suffix(name, NULL);
    for (size_t end = 0; expand != NULL && name[end] != '\0';) {
        end += 1 + strcspn(name + end + 1, ".");
        stem[end] = '\0';
        char *expanded = expand(stem, NULL, NULL, NULL);
        if (expanded != NULL) {
            free(stem);
            stem = with_suffix(expanded, name[end] != '\0' ? name + end : NULL);
            free(expanded);
            break;
        }
        stem[end] = name[end];
    }
    return stem;
}
