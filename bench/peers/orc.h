/* LLVM's ORC: an LLJIT that takes host symbols from the process and registers frame rules. */
#ifndef BENCH_PEERS_ORC_H
#define BENCH_PEERS_ORC_H

#include "harness/file.h"
#include "work/functions.h"

ROOST_BEGIN_DECLARATIONS

typedef struct orc_peer orc_peer;

typedef enum orc_linker {
    ORC_JITLINK,
    ORC_RUNTIME_DYLD
} orc_linker;

orc_peer *orc_peer_create(orc_linker linker);
void orc_peer_destroy(orc_peer *peer);

/* Adds an object, or every member of an archive. The bytes are not copied. */
void orc_peer_add(orc_peer *peer, file_image file);

/* Links whatever defines the symbols, in one query, and gives their addresses. */
void orc_peer_find(orc_peer *peer, const char *const *names, size_t count, uintptr_t *addresses);

/* Makes each function a symbol that is ready, and gives the address of a lazy re-export of it. */
void orc_peer_reexport(orc_peer *peer, const function_set *functions, uintptr_t *addresses);

ROOST_END_DECLARATIONS

#endif
