/* The names of C++ and Rust functions, for people. */
#ifndef CLI_DEMANGLE_H
#define CLI_DEMANGLE_H

/* Gives the name demangled, or a copy if it is not mangled, to be given to free. */
char *demangle(const char *name) __attribute__((returns_nonnull));

#endif
