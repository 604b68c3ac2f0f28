/* A delegate is an object of the client's that can be called. It holds the address of a stub from
 * here, and a call passes the delegate as the first argument, so a caller need not know its form:
 *
 *     delegate->invoke(delegate, a, b)    static    target(a, b)
 *                                         bound     target(delegate->receiver, a, b)
 *                                         open      target(a, b), if a is not null
 *
 * Roost keeps no pointer to a delegate, so it may move. A stub whose target is an entry resolves on
 * the first call, and follows the entry. Asking twice for the same stub gives the same address, and
 * it lasts as long as its domain, unless it is retired. */
#ifndef ROOST_DELEGATE_H
#define ROOST_DELEGATE_H

#include <roost/invocation.h>

ROOST_BEGIN_DECLARATIONS

typedef enum roost_delegate_form {
    ROOST_DELEGATE_STATIC = 0,
    ROOST_DELEGATE_BOUND = 1,
    ROOST_DELEGATE_OPEN = 2
} roost_delegate_form;

/* How a delegate finds its method. All but the first go by the receiver's type at each call. */
typedef enum roost_delegate_binding {
    ROOST_BY_TARGET = 0,
    ROOST_BY_SLOT = 1,      /* virtual: `slot` */
    ROOST_BY_INTERFACE = 2, /* `key` */
    ROOST_BY_GENERIC = 3    /* `slot`, and the instantiation in `key` */
} roost_delegate_binding;

/* Copies 64 bits. Its places are as in a signature. */
typedef struct roost_move {
    roost_place from;
    roost_place to;
} roost_move;

#define ROOST_MAX_MOVES 255 /* also the most argument words of a delegate or a closure */

typedef struct roost_delegate_options {
    size_t struct_size;
    roost_delegate_form form;
    roost_delegate_binding binding;
    uintptr_t target;
    roost_dispatcher *dispatcher;
    uint64_t key;
    uint32_t slot;

    /* Where the delegate is passed, and then the receiver. Default: the dispatcher's receiver
     * register, or that of C's first argument. */
    roost_register reg;

    /* A bound delegate keeps its receiver at `receiver_offset`: in 64 bits, or compressed into 32
     * as a roost_collector describes. */
    bool compressed;
    uint8_t compressed_shift;
    uintptr_t compressed_base;
    int32_t receiver_offset;

    /* The other forms drop the delegate from the arguments. Give how many integers and pointers
     * follow it, if that is all there is on the stack and the convention is C's. Otherwise give the
     * moves that do it, in order. The callee cannot be one that pops its arguments. */
    uint32_t argument_count;
    const roost_move *moves;
    size_t move_count;
} roost_delegate_options;

/* Gives the stub for delegates of one form and method. A null receiver fails with ROOST_ERROR_NULL,
 * except in a bound delegate with a target. Thread-safe. */
roost_status roost_delegate_stub(roost_domain *domain, const roost_delegate_options *options,
                                 uintptr_t *address);

typedef struct roost_multicast_options {
    size_t struct_size;
    /* Required. Returns a multicast delegate's member by its index, or zero past the last. It must
     * not let objects move. */
    uintptr_t (*member)(void *user, uintptr_t delegate, size_t index);
    void *user;
    const roost_signature *signature; /* required; the delegate is among its roots if it can move */
    roost_register reg;               /* where that is passed; default: C's first argument */
    int32_t invoke_offset;            /* where a delegate keeps its stub */
} roost_multicast_options;

/* Gives the stub for delegates that call each of their members with the same arguments, and return
 * the last one's results. An exception ends the series. Members are called as by
 * roost_invocation_proceed. Thread-safe. */
roost_status roost_multicast_stub(roost_domain *domain, const roost_multicast_options *options,
                                  uintptr_t *address);

/* A closure is a plain C function pointer for native code to call back. Calling it with (a, b)
 * calls function(value, a, b), so a delegate's stub and the delegate make one.
 *
 * On a stack that Roost knows it makes the call through roost_call, so it may be called under
 * roost_call_native. An exception that comes out is a failed call with ROOST_ERROR_THROWN, and is
 * kept for roost_take_exception. A thread that Roost does not know may race a collection: give
 * it a closure whose value is a handle, and whose function attaches it. */
typedef struct roost_closure_options {
    size_t struct_size;
    uintptr_t function; /* required; followed as a wrapper's target is */
    uintptr_t value;
    bool is_object; /* the value is a root, which roost_update_code updates */

    /* How many integers and pointers native code passes, if that is all there is on the stack and
     * no struct is returned in memory. */
    uint32_t argument_count;

    /* For any other callback: pass the value in this register, leave the arguments as they are, and
     * copy this many bytes of them from the stack. */
    roost_register reg;
    uint32_t stack_size;
} roost_closure_options;

/* Creates a closure, which lasts until it or its domain is destroyed. Thread-safe. */
roost_status roost_closure_create(roost_domain *domain, const roost_closure_options *options,
                                  roost_closure **closure);

/* The address to cast to a function pointer. Signal-safe. */
uintptr_t roost_closure_address(const roost_closure *closure);

/* The caller vouches that nothing calls it. NULL is ignored. Thread-safe. */
void roost_closure_destroy(roost_closure *closure);

ROOST_END_DECLARATIONS

#endif
