/* The language runtime that these tests play: it knows its stack, hears of failed calls, and has a
 * few objects, all of which move at every collection. */
#ifndef ROOST_TESTS_CALL_CLIENT_H
#define ROOST_TESTS_CALL_CLIENT_H

#include "call/contract.h"
#include "support/entries.h"

typedef struct test_client {
    fixture *test;
    roost_stack *stack; /* of the test's own thread */
    size_t collections;

    /* What `call_failed` has heard, and what it does next. */
    size_t failures;
    roost_status failure;
    roost_code_kind failed_kind;
    char failure_message[256];
    void (*on_failure)(void);
    uintptr_t fallback;
    uint64_t failure_exception; /* thrown unless it is zero */
} test_client;

extern test_client client;

/* These restart the fixture, and give the objects their first values. */
void open_client(fixture *test);
void open_client_with(fixture *test, roost_runtime_options options);

/* Exactly one call has failed since this was last asserted, in a stub of this kind. */
#define assert_call_failed(status, kind)                                                           \
    (assert_int_equal(client.failures, 1), assert_int_equal(client.failure, status),               \
     assert_int_equal(client.failed_kind, kind), (void)(client.failures = 0))

#define HEAP_OBJECTS 24
#define MOST_MEMBERS 4
#define COMPRESSED_SHIFT 3

/* Any object can serve as a receiver, an exception or a delegate. */
typedef struct object {
    uintptr_t type;
    uint64_t number; /* its place in the heap */
    uintptr_t invoke;
    uintptr_t receiver;
    uint32_t compressed_receiver;
    uint32_t neighbour; /* never zero, so that a 64-bit read of the field above shows */
    uintptr_t members[MOST_MEMBERS];
} object;

/* Where an object is now. */
object *object_at(size_t number);
uintptr_t reference_to(size_t number);

/* The number of an object, which must be at `reference` now. */
uint64_t number_of(uintptr_t reference);

uintptr_t compressed_base(void);
uint32_t compress(uintptr_t reference);

/* Moves every object, and fills the old copies with junk. No other thread may be running. */
roost_status try_collect(void);
void collect(void);

/* Attaches the calling thread, on a new stack. */
roost_thread *attach_thread(void);

const roost_signature *signature_of(const roost_signature_options *options);
#define SIGNATURE(...) signature_of(ROOST_OPTIONS(roost_signature_options, __VA_ARGS__))

#endif
