/* Demangles through libiberty, and words the result as LLVM does where the two differ simply. */
#include "demangle.h"

#include "report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HAVE_DECL_BASENAME 1 /* or libiberty declares it again */
#include <libiberty/demangle.h>

/* Gives NULL unless all of it is a mangled name. LLVM reads Rust's legacy names as those of C++. */
static char *expand(const char *name)
{
    if (strncmp(name, "_R", 2) == 0) {
        return rust_demangle(name, DMGL_NO_OPTS);
    }
    return strncmp(name, "_Z", 2) == 0 ? cplus_demangle_v3(name, DMGL_PARAMS | DMGL_ANSI) : NULL;
}

static char *with_suffix(const char *name, const char *suffix)
{
    char *joined = NULL;
    const int length = suffix[0] != '\0' ? asprintf(&joined, "%s (%s)", name, suffix)
                                         : asprintf(&joined, "%s", name);
    if (length < 0) {
        report_error("out of memory");
    }
    return joined;
}

/* LLVM writes a compiler's suffix as "f() (.cold)", so it is taken off first. A dot may also be
 * part of a name, as in Rust: the suffix starts at the first one that follows a whole name. */
char *demangle(const char *name)
{
    char *stem = with_suffix(name, "");
    for (size_t end = 0; name[end] != '\0';) {
        end += 1 + strcspn(name + end + 1, ".");
        stem[end] = '\0';
        char *expanded = expand(stem);
        if (expanded != NULL) {
            free(stem);
            stem = with_suffix(expanded, name + end);
            free(expanded);
            break;
        }
        stem[end] = name[end];
    }
    return stem;
}
