/* A small object model for the tests of dispatch.h: a few types, one instance of each, and for
 * every method of every type a function that returns a number of its own.
 *
 * Methods are numbered within three families. Method n is virtual slot n; the interface method
 * keys[n]; or generic slot n % 2 with the instantiation keys[n / 2], so that the families share
 * slots and keys. */
#ifndef ROOST_TESTS_DISPATCH_WORLD_H
#define ROOST_TESTS_DISPATCH_WORLD_H

#include "dispatch/machine.h"
#include "support/entries.h"

#define TYPE_COUNT 8
#define METHOD_COUNT 64
#define GENERIC_SLOTS 2
#define TABLE_SIZE 7 /* unless the layout gives another */

typedef enum call_path {
    BY_SLOT,
    BY_TABLE,
    BY_CACHE, /* there is one for each interface method */
    BY_INTERFACE_STUB,
    BY_GENERIC_STUB,
    PATH_COUNT
} call_path;

typedef enum method_family {
    VIRTUAL_METHODS,
    INTERFACE_METHODS,
    GENERIC_METHODS,
    FAMILY_COUNT
} method_family;

typedef struct message {
    call_path path;
    size_t type;
    size_t method;
} message;

/* What the resolver says of one method of one type. */
typedef struct answer {
    uintptr_t target;
    roost_status status;
    bool transient;
    bool exclusive;
} answer;

#define TYPE_ALIGNMENT 4096

typedef struct type_storage {
    _Alignas(TYPE_ALIGNMENT) uintptr_t in_place[METHOD_COUNT]; /* or the address of the next */
    uintptr_t elsewhere[METHOD_COUNT];
    uintptr_t table[ROOST_MAX_TABLE_SIZE];
} type_storage;

typedef struct object_world {
    type_storage types[TYPE_COUNT];
    uint64_t headers[TYPE_COUNT]; /* all that there is of the instances */
    fixture *test;
    roost_dispatcher_options layout;
    roost_domain *domain;
    roost_dispatcher *dispatcher;
    uint64_t keys[METHOD_COUNT];
    roost_cache caches[METHOD_COUNT];
    uintptr_t generic_stubs[GENERIC_SLOTS];
    answer answers[TYPE_COUNT][FAMILY_COUNT][METHOD_COUNT]; /* at first, the method's function */

    _Atomic size_t questions;             /* runs of the resolver */
    void (*hook)(roost_invocation *call); /* runs in it, once it has chosen its answer */

    /* What `call_failed` has heard. It gives no target. */
    size_t failures;
    roost_status failure;
} object_world;

extern object_world world;

/* Restarts the fixture, installs the functions, and makes a dispatcher with the default layout. */
void open_world(fixture *test);
void open_world_with(fixture *test, roost_runtime_options options);

/* Replaces the dispatcher and its domain, and prepares the types and caches anew. The layout's
 * resolver and table_offset are filled in, and so is type_base if there is a shift. */
void use_layout(roost_dispatcher_options layout);

/* The steps of that which cannot fail, before and after the dispatcher is made. */
void plan_layout(roost_dispatcher_options layout);
void reset_caches(void);

uintptr_t type_address(size_t type);
uintptr_t instance_of(size_t type);
uintptr_t *slots_of(size_t type);
uintptr_t *table_position(size_t type, size_t method);

method_family family_of(call_path path);
answer *answer_to(message sent);

/* What the method's own function returns. */
uint64_t number_of(message sent);

/* Where a caller goes, and what it puts in the key register. */
uintptr_t address_for(message sent);
uint64_t key_for(message sent);

/* Makes the call, from any thread. */
uint64_t send(message sent);

/* Installs a function of the receiver that makes the call as the builder emits it, by slot, table
 * or cache. For the first two, the instruction that reads the receiver is a fault site. */
#define NULL_FAULT 1
uintptr_t install_sender(message sent, uint32_t flags);

void check_call(message sent, uint64_t result, size_t questions, const char *file, int line);

/* The call must give this result, after running the resolver once or not at all. */
#define assert_resolves_to(sent, result) check_call(sent, result, 1, __FILE__, __LINE__)
#define assert_bound_to(sent, result) check_call(sent, result, 0, __FILE__, __LINE__)

/* The same for the method's own function. */
#define assert_resolves(sent) assert_resolves_to(sent, number_of(sent))
#define assert_bound(sent) assert_bound_to(sent, number_of(sent))

/* Exactly one call has failed since this was last asserted. */
void assert_one_failure(roost_status status);

/* The sum of the counters whose names start with `prefix`. */
int64_t sum_of_counters(const char *prefix);

/* The head of a loop that has a message for each path, each with its own type and method. */
#define EACH_PATH(sent)                                                                            \
    message sent = {BY_SLOT, 0, 0};                                                                \
    (sent).path < PATH_COUNT;                                                                      \
    (sent).path++, (sent).type++, (sent).method++

#endif
