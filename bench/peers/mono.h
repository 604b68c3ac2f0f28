/* Mono's table from PC to method. Timed loops reach Mono's own functions with no call between. */
#ifndef BENCH_PEERS_MONO_H
#define BENCH_PEERS_MONO_H

#include "harness/check.h"
#include "work/functions.h"

typedef struct MonoDomain MonoDomain;
typedef struct MonoJitInfo MonoJitInfo;
typedef struct MonoMethod MonoMethod;

/* Mono's public lookup and accessors. */
MonoJitInfo *mono_jit_info_table_find(MonoDomain *domain, void *address);
void *mono_jit_info_get_code_start(MonoJitInfo *info);
int mono_jit_info_get_code_size(MonoJitInfo *info);
MonoMethod *mono_jit_info_get_method(MonoJitInfo *info);

/* Starts Mono, which a process can do only once, and gives the domain that holds the table. */
MonoDomain *mono_peer_start(void);

/* Allocates a record for each function and adds it to the table, for good. */
void mono_peer_register(MonoDomain *domain, const function_set *functions);

/* Checks that each function is found by its first byte and by its last. */
void mono_peer_check_records(MonoDomain *domain, const function_set *functions);

/* The table never follows a method pointer, so a token stands in, plus one to avoid NULL. */
static inline MonoMethod *mono_peer_method(uint32_t token)
{
    return (MonoMethod *)((uintptr_t)token + 1);
}

/* Finds and reads the record for `pc`, which must have one. */
static inline function_record mono_peer_find(MonoDomain *domain, uintptr_t pc)
{
    MonoJitInfo *info = mono_jit_info_table_find(domain, (void *)pc);
    check(info != NULL, "Mono did not find a function");
    return (function_record){(uintptr_t)mono_jit_info_get_code_start(info),
                             (uint32_t)mono_jit_info_get_code_size(info),
                             (uint32_t)((uintptr_t)mono_jit_info_get_method(info) - 1)};
}

#endif
