/* Roost as a client uses it: a runtime and a builder with default options, and one module. */
#ifndef BENCH_WORK_CLIENT_H
#define BENCH_WORK_CLIENT_H

#include "harness/check.h"
#include "work/functions.h"

#include <roost/roost.h>

typedef struct client_state {
    roost_runtime *runtime;
    roost_domain *domain;
    roost_builder *builder;
    roost_module module;
} client_state;

client_state client_create(void);
void client_destroy(client_state *client);

/* Commits each function as a unit of its own, with its own method, and notes its start. */
void client_install(const client_state *client, function_set *functions);

/* Checks that each function is found by its first byte, by its last byte and by its method. */
void client_check_records(const client_state *client, const function_set *functions);

/* Reads the result of a lookup, which must have found something. */
static inline function_record client_read_record(const roost_code *code)
{
    check(code != NULL, "Roost did not find a function");
    return (function_record){roost_code_start(code), (uint32_t)roost_code_size(code),
                             roost_code_method(code).token};
}

#endif
