/* The loop of work/loop.h as a compiler makes it, around three kinds of call. The method of type n
 * returns n + 1, and the plain functions return 1. */
#ifndef ROOST_BENCH_PEERS_NATIVE_H
#define ROOST_BENCH_PEERS_NATIVE_H

#ifndef BENCH_PEERS_NATIVE_H
#define BENCH_PEERS_NATIVE_H

#include "work/loop.h"

ROOST_BEGIN_DECLARATIONS

/* Calls a function of this program; of a shared library, through the PLT; and a C++ virtual one. */
call_loop native_direct_loop, native_plt_loop, native_virtual_loop;

/* A C++ object of one of LOOP_OBJECTS types. */
uintptr_t native_object(uint32_t type);

/* In files of their own, so that the loops know nothing of them. */
uint64_t native_local_function(uintptr_t object);
uint64_t native_shared_function(uintptr_t object);

ROOST_END_DECLARATIONS

#ifdef __cplusplus
struct native_shape {
    virtual uint64_t value() const = 0;
};
#endif

#endif

#endif
