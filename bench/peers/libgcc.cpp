/* The frame that catches. */
#include "peers/libgcc.h"

extern "C" long link_0(void *stack, long value);

long libgcc_peer_catch(long value)
{
    try {
        link_0(nullptr, value);
    } catch (long thrown) {
        return thrown;
    }
    return -1;
}
