/* AsmJit's JitRuntime with a dual mapping, so that it keeps W^X as Roost does. */
#ifndef BENCH_PEERS_ASMJIT_H
#define BENCH_PEERS_ASMJIT_H

#include "work/functions.h"

ROOST_BEGIN_DECLARATIONS

typedef struct asmjit_peer asmjit_peer;

/* Creates an empty runtime, and a CodeHolder with the functions' code. They must be of one size. */
asmjit_peer *asmjit_peer_create(const function_set *functions);
void asmjit_peer_destroy(asmjit_peer *peer);

/* Adds that one CodeHolder to the runtime for each function, and notes its start. */
void asmjit_peer_install(asmjit_peer *peer, function_set *functions);

ROOST_END_DECLARATIONS

#endif
