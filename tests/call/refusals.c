/* Whatever makes a stub or its like refuses bad options, survives a lack of memory or of code heap,
 * and can be asked again. The fixture checks that nothing leaks. */
#include "call/classes.h"
#include "call/stubs.h"

#define BUDGET (128 * KIB)
#define ANSWER 42

/* What a maker is given. Whatever it makes, calling it with `argument` gives ANSWER. */
typedef struct order {
    roost_domain *domain;
    roost_register reg;
    uintptr_t body;
    uintptr_t entry; /* the address of one that resolves to the body */
    const roost_signature *signature;
    uintptr_t made;
    uint64_t argument;
} order;

typedef roost_status maker(order *given);

static roost_status make_method_entry(order *given)
{
    roost_entry *entry;
    const roost_status status =
        roost_entry_for_method(given->domain, (roost_method){1, 1}, given->signature, &entry);
    given->made = status == ROOST_OK ? roost_entry_address(entry) : 0;
    return status;
}

static roost_status make_sites(order *given)
{
    roost_entry *entry;
    roost_status status = roost_entry_for_method(given->domain, (roost_method){1, 1}, NULL, &entry);
    if (status != ROOST_OK) {
        return status;
    }
    roost_builder *builder = client.test->builder;
    roost_builder_reset(builder);
    emit_enter_frame(builder);
    roost_builder_call(builder, entry, 0);
    emit_leave_frame(builder);
    roost_builder_call(builder, entry, ROOST_SITE_CELL | ROOST_SITE_TAIL);
    roost_handle function = {0};
    status = roost_builder_commit(builder, given->domain, &function);
    given->made = function.address;
    return status;
}

static roost_status make_class(order *given)
{
    roost_class *subject;
    const roost_status status = roost_class_create(
        given->domain,
        ROOST_OPTIONS(roost_class_options, .initialiser = initialise_nothing, .name = "A"),
        &subject);
    return status == ROOST_OK ? roost_class_initialise(subject, NULL) : status;
}

static roost_status make_class_stub(order *given)
{
    return roost_class_stub(given->domain, given->reg, 0, &(uintptr_t){0});
}

static roost_status make_context_stub(order *given)
{
    roost_context *context = NULL;
    roost_status status =
        roost_context_create(given->domain, resolve_to_user, (void *)ANSWER, &context);
    given->argument = (uintptr_t)context;
    if (status == ROOST_OK) {
        status = roost_context_get(context, 500, &(uintptr_t){0});
    }
    return status != ROOST_OK ? status
                              : roost_context_stub(given->domain,
                                                   ROOST_OPTIONS(roost_context_stub_options,
                                                                 .slot = 500, .reg = given->reg),
                                                   &given->made);
}

static roost_status make_context_wrapper(order *given)
{
    return roost_wrap_context(given->domain, given->entry, given->reg, 1, &given->made);
}

static roost_status make_adjusting_wrapper(order *given)
{
    return roost_wrap_adjust(given->domain, given->body, given->reg, 1, &given->made);
}

static roost_status make_interceptor(order *given)
{
    return roost_wrap_intercept(given->domain,
                                ROOST_OPTIONS(roost_intercept_options, .interceptor = pass_on,
                                              .signature = given->signature,
                                              .target = given->entry),
                                &given->made);
}

static roost_status make_delegate(order *given)
{
    given->argument = reference_to(0);
    return roost_delegate_stub(given->domain,
                               ROOST_OPTIONS(roost_delegate_options, .form = ROOST_DELEGATE_BOUND,
                                             .target = given->entry, .reg = given->reg),
                               &given->made);
}

static roost_status make_generic_delegate(order *given)
{
    static uintptr_t type;
    object_at(0)->receiver = reference_to(0);
    object_at(0)->type = (uintptr_t)&type;
    given->argument = reference_to(0);
    roost_dispatcher *dispatcher;
    const roost_status status =
        roost_dispatcher_create(given->domain,
                                ROOST_OPTIONS(roost_dispatcher_options, .resolver = resolve_to_user,
                                              .user = (void *)given->body),
                                &dispatcher);
    if (status != ROOST_OK) {
        return status;
    }
    return roost_delegate_stub(given->domain,
                               ROOST_OPTIONS(roost_delegate_options, .form = ROOST_DELEGATE_BOUND,
                                             .binding = ROOST_BY_GENERIC, .dispatcher = dispatcher,
                                             .receiver_offset = offsetof(object, receiver)),
                               &given->made);
}

static roost_status make_multicast(order *given)
{
    object_at(0)->members[0] = reference_to(1);
    object_at(1)->invoke = given->body;
    given->argument = reference_to(0);
    return roost_multicast_stub(given->domain,
                                ROOST_OPTIONS(roost_multicast_options, .member = member_of,
                                              .signature = given->signature, .reg = given->reg,
                                              .invoke_offset = offsetof(object, invoke)),
                                &given->made);
}

static roost_status make_closure(order *given)
{
    roost_closure *closure;
    const roost_status status =
        roost_closure_create(given->domain,
                             ROOST_OPTIONS(roost_closure_options, .function = given->entry,
                                           .is_object = true, .reg = given->reg),
                             &closure);
    given->made = status == ROOST_OK ? roost_closure_address(closure) : 0;
    return status;
}

static roost_status make_signature(order *given)
{
    return roost_signature_intern(client.test->runtime,
                                  ROOST_OPTIONS(roost_signature_options, .references = 0x2f),
                                  &given->signature);
}

static roost_status make_listener(order *given)
{
    return roost_listener_add(client.test->runtime,
                              ROOST_OPTIONS(roost_listener_options, .user = given),
                              &(roost_listener *){NULL});
}

static const struct {
    maker *make;
    bool takes_code;
    bool takes_register;
} makers[] = {{make_method_entry, true, false},
              {make_sites, true, false},
              {make_class, true, false},
              {make_class_stub, true, true},
              {make_context_stub, true, true},
              {make_context_wrapper, true, true},
              {make_adjusting_wrapper, true, true},
              {make_interceptor, true, false},
              {make_delegate, true, true},
              {make_generic_delegate, true, false},
              {make_multicast, true, true},
              {make_closure, true, true},
              {make_signature, false, false},
              {make_listener, false, false}};

/* Starts a new runtime, so that the first use of everything is covered too. */
static order open_order(fixture *test, size_t budget)
{
    open_client_with(test, (roost_runtime_options){.budget = budget});
    roost_handle body;
    assert_ok(try_install(test->builder, test->root, ANSWER, 0,
                          ROOST_OPTIONS(roost_code_info, .method = {new_module(test, "first"), 1}),
                          &body));
    return (order){.domain = new_domain(test->root, "home"),
                   .body = body.address,
                   .entry = roost_entry_address(new_entry_to(test->root, body.address)),
                   .signature = SIGNATURE(.references = 1)};
}

static void assert_can_be_made(maker *make, order *given)
{
    assert_ok(roost_runtime_verify(client.test->runtime));
    assert_ok(make(given));
    assert_true(given->made == 0 || call(given->made, given->argument) == ANSWER);
}

static void fail_each_allocation(fixture *test, size_t refused)
{
    for (size_t i = 0; i < LENGTH_OF(makers); i++) {
        size_t failures = 0;
        for (size_t granted = 0; granted == 0 || test->memory.refusals != 0; granted++) {
            order given = open_order(test, 0);
            allocator_fail(&test->memory, granted, refused);
            const roost_status status = makers[i].make(&given);
            allocator_recover(&test->memory);
            if (status != ROOST_OK) {
                assert_status(status, ROOST_ERROR_MEMORY);
                failures++;
            }
            assert_can_be_made(makers[i].make, &given);
        }
        assert_true(failures > 0);
    }
}

TEST(failing_each_allocation_in_turn_gives_an_error_and_a_retry_works)
{
    fail_each_allocation(test, 1);
}

TEST(failing_every_allocation_from_each_onwards_gives_an_error_and_a_retry_works)
{
    fail_each_allocation(test, SIZE_MAX);
}

TEST(first_call_without_memory_answers_or_fails_and_the_next_answers)
{
    for (size_t i = 0; i < LENGTH_OF(makers); i++) {
        for (size_t granted = 0; granted == 0 || test->memory.refusals != 0; granted++) {
            order given = open_order(test, 0);
            assert_ok(makers[i].make(&given));
            allocator_fail(&test->memory, granted, SIZE_MAX);
            if (given.made != 0 && call(given.made, given.argument) != ANSWER) {
                assert_int_equal(client.failure, ROOST_ERROR_MEMORY);
            }
            allocator_recover(&test->memory);
            assert_true(given.made == 0 || call(given.made, given.argument) == ANSWER);
        }
    }
}

TEST(slot_whose_block_cannot_be_allocated_fails_the_call_and_the_next_fills_it)
{
    order given = open_order(test, 0);
    assert_ok(make_context_stub(&given));
    roost_context *empty;
    assert_ok(roost_context_create(test->root, resolve_to_user, (void *)ANSWER, &empty));
    allocator_exhaust(&test->memory);
    assert_int_equal(call(given.made, (uintptr_t)empty), 0);
    assert_call_failed(ROOST_ERROR_MEMORY, ROOST_CODE_CONTEXT);
    allocator_recover(&test->memory);
    assert_int_equal(call(given.made, (uintptr_t)empty), ANSWER);
}

/* Returns the domain that holds all the room there was. */
static roost_domain *fill_heap(fixture *test)
{
    roost_domain *filler = new_domain(test->root, "filler");
    for (size_t size = 4 * KIB; size >= ROOST_GRANULE; size /= 2) {
        while (try_install(test->builder, filler, 0, size, NULL, NULL) == ROOST_OK) {
        }
    }
    return filler;
}

TEST(full_code_heap_gives_an_error_and_a_retry_works_once_there_is_room)
{
    for (size_t i = 0; i < LENGTH_OF(makers); i++) {
        order given = open_order(test, BUDGET);
        roost_domain *filler = fill_heap(test);
        const size_t records = count_records(test->runtime);
        assert_status(makers[i].make(&given), makers[i].takes_code ? ROOST_ERROR_BUDGET : ROOST_OK);
        assert_int_equal(count_records(test->runtime), records);
        roost_domain_destroy(filler);
        assert_can_be_made(makers[i].make, &given);
    }
}

TEST(domain_takes_all_that_was_made_in_it_along_and_needs_no_memory)
{
    order given = open_order(test, 0);
    const size_t records = count_records(test->runtime);
    const int64_t used = counter_value(test, "heap.used");
    for (size_t i = 0; i < LENGTH_OF(makers); i++) {
        given.made = 0;
        assert_can_be_made(makers[i].make, &given);
    }
    allocator_exhaust(&test->memory);
    roost_domain_destroy(given.domain);
    roost_runtime_trim(test->runtime);
    assert_int_equal(test->memory.refusals, 0);
    assert_int_equal(count_records(test->runtime), records);
    assert_int_equal(counter_value(test, "heap.used"), used);
}

TEST(stack_pointer_scratch_registers_and_unknown_ones_are_refused)
{
    order given = open_order(test, 0);
    const size_t records = count_records(test->runtime);
    for (size_t i = 0; i < LENGTH_OF(makers); i++) {
        for (size_t j = 0; makers[i].takes_register && j < LENGTH_OF(contract.refused); j++) {
            given.reg = ROOST_REGISTER(contract.refused[j]);
            assert_status(makers[i].make(&given), ROOST_ERROR_ARGUMENT);
        }
    }
    assert_int_equal(count_records(test->runtime), records);
}

TEST(missing_target_or_signature_is_refused)
{
    order given = open_order(test, 0);
    given.body = given.entry = 0;
    given.signature = NULL;
    maker *const needy[] = {make_context_wrapper, make_adjusting_wrapper, make_interceptor,
                            make_delegate,        make_multicast,         make_closure};
    for (size_t i = 0; i < LENGTH_OF(needy); i++) {
        assert_status(needy[i](&given), ROOST_ERROR_ARGUMENT);
    }
}

TEST(missing_callback_is_refused)
{
    order given = open_order(test, 0);
    assert_status(
        roost_wrap_intercept(test->root,
                             ROOST_OPTIONS(roost_intercept_options, .signature = given.signature),
                             &given.made),
        ROOST_ERROR_ARGUMENT);
    assert_status(
        roost_multicast_stub(test->root,
                             ROOST_OPTIONS(roost_multicast_options, .signature = given.signature),
                             &given.made),
        ROOST_ERROR_ARGUMENT);
}

TEST(closure_with_too_many_or_misaligned_arguments_is_refused)
{
    const order given = open_order(test, 0);
    const roost_register chain = ROOST_REGISTER(contract.static_chain);
    const size_t size = sizeof(roost_closure_options);
    const struct {
        roost_closure_options options;
        roost_status status;
    } refused[] = {{{size, given.body, .argument_count = ROOST_MAX_MOVES + 1}, ROOST_ERROR_LIMIT},
                   {{size, given.body, .reg = chain, .stack_size = ROOST_MAX_STACK_ARGUMENTS + 8},
                    ROOST_ERROR_LIMIT},
                   {{size, given.body, .reg = chain, .stack_size = 12}, ROOST_ERROR_ARGUMENT},
                   {{0, .function = given.body}, ROOST_ERROR_ARGUMENT}};
    for (size_t i = 0; i < LENGTH_OF(refused); i++) {
        assert_status(roost_closure_create(test->root, &refused[i].options, &(roost_closure *){0}),
                      refused[i].status);
    }
}
