/* C++ exceptions, which libgcc unwinds. */
#ifndef BENCH_PEERS_LIBGCC_H
#define BENCH_PEERS_LIBGCC_H

#include <roost/types.h>

ROOST_BEGIN_DECLARATIONS

/* Calls the C++ build of the throwing chain. Returns what it throws, or -1 if it does not. */
long libgcc_peer_catch(long value);

ROOST_END_DECLARATIONS

#endif
