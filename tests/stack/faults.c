/* Turning faults into throws, and declining the signals that are none. */
#include "stack/fibre.h"
#include "stack/heap.h"
#include "stack/walks.h"
#include "support/process.h"

#define FAULT_KIND 9
#define THROWN 2

static chain program;
static root_model model;
static model_heap heap;
static uintptr_t bad_address;
static size_t makes;
static sigjmp_buf after_declining;

static uint64_t make_exception(void *user, uint32_t fault_kind)
{
    ensure(user == &program && fault_kind == FAULT_KIND);
    makes++;
    ensure(roost_update_stack(program.stack, &heap.collector) == ROOST_OK);
    return object_address(THROWN, ++heap.epoch);
}

static uint32_t collect_and_accept(uint64_t exception, uintptr_t cfa, uintptr_t frame_pointer,
                                   const link_clause *clause)
{
    (void)frame_pointer;
    ensure(exception == object_address(THROWN, heap.epoch) && cfa > clause->link->sp);
    ensure(roost_update_stack(program.stack, &heap.collector) == ROOST_OK);
    heap.epoch++;
    return true;
}

static bool forges_sender;

static void on_fault(int number, siginfo_t *info, void *context)
{
    (void)number;
    const mcontext_t *state = &((const ucontext_t *)context)->uc_mcontext;
    static uint8_t before[sizeof *state];
    memcpy(before, state, sizeof before);
    info->si_code = forges_sender ? SI_USER : info->si_code;
    if (!roost_throw_fault(program.stack, info, context, make_exception, &program)) {
        ensure(memcmp(before, (const uint8_t *)state, sizeof before) == 0);
        siglongjmp(after_declining, 1);
    }
}

static uint64_t give_bad_address(chain *self)
{
    (void)self;
    return bad_address;
}

static void prepare(fixture *test, size_t length, size_t routes)
{
    open_heap(&heap);
    makes = 0;
    bad_address = 0;
    forges_sender = false;
    plan_chain(&program, test, own_stack(test), length, routes, give_bad_address);
    program.filter = collect_and_accept;
    last_link(&program)->fault_kind = FAULT_KIND;
}

static void throw_from_faults(fixture *test, uintptr_t address, bool on_alternate_stack)
{
    install_handler(SIGSEGV, on_fault, on_alternate_stack);
    for (size_t round = 0; round < repetitions(100); round++) {
        prepare(test, 1 + random_below(&test->random, 5), THROWING_ROUTES);
        bad_address = address;
        plan_roots(&model, &program, ROOST_ROOT_INTERIOR + 1);
        const size_t taker = random_below(&test->random, program.length + 1);
        if (taker < program.length) {
            add_clause(last_link(&program), ROOST_CLAUSE_FINALLY, 0);
            last_link(&program)->clause_count = random_below(&test->random, 2);
            add_clause(&program.links[taker], round % 2 ? ROOST_CLAUSE_CATCH : ROOST_CLAUSE_FILTER,
                       0);
        }
        install_chain(&program);
        uint64_t result;
        assert_status(try_chain(&program, &result),
                      taker < program.length ? ROOST_OK : ROOST_ERROR_THROWN);
        assert_int_equal(makes, 1);
        assert_int_equal(result, object_address(THROWN, heap.epoch));
        for (size_t i = 0; taker < program.length && i <= taker; i++) {
            ensure_variables(&model, &program, i, heap.epoch);
        }
        roost_stack_destroy(program.stack);
    }
    remove_handler(SIGSEGV);
}

/* In a chain, the fault site shares its PC with a safepoint that has no roots. */
TEST(null_check_at_the_pc_of_a_safepoint_throws_with_its_own_roots)
{
    throw_from_faults(test, 0, false);
}

TEST(guard_page_throws_from_a_handler_on_an_alternate_stack)
{
    const roost_extent guard = take_addresses(page_bytes());
    throw_from_faults(test, guard.start + 8, true);
    return_addresses(guard);
}

static bool is_declined(int number)
{
    install_chain(&program);
    install_handler(number, on_fault, false);
    volatile bool declined = true;
    if (sigsetjmp(after_declining, 1) == 0) {
        call(program.links[0].handle.address, 0);
        declined = false;
    }
    remove_handler(number);
    return declined;
}

static void prepare_catch(fixture *test, chain_hook *leaf)
{
    prepare(test, 1, 1);
    program.leaf = leaf;
    program.links[0].fault_kind = leaf == give_bad_address ? FAULT_KIND : 0;
    add_clause(&program.links[0], ROOST_CLAUSE_CATCH, 0);
}

TEST(fault_whose_exception_would_be_unhandled_is_declined)
{
    prepare(test, 2, 1);
    add_clause(&program.links[0], ROOST_CLAUSE_FINALLY, 0);
    assert_true(is_declined(SIGSEGV));
    assert_int_equal(program.links[0].handler_sp, 0);
}

static chain_hook *install_trap(fixture *test, void (*emit)(roost_builder *), bool is_fault_site)
{
    roost_builder *builder = test->builder;
    roost_builder_reset(builder);
    add_rule(builder, ROOST_FRAME_ENTRY, 0, 0, 0);
    emit_load_number(builder, 0);
    roost_builder_safepoint(builder, roost_builder_here(builder), NULL, 0);
    if (is_fault_site) {
        roost_builder_fault_site(builder, roost_builder_here(builder), FAULT_KIND, NULL, 0);
    }
    emit(builder);
    return (chain_hook *)commit(test).address;
}

TEST(trap_in_a_function_without_a_frame_throws_only_at_a_fault_site)
{
    prepare_catch(test, install_trap(test, emit_illegal, true));
    assert_false(is_declined(SIGILL));
    assert_int_equal(makes, 1);
    prepare_catch(test, install_trap(test, emit_illegal, false));
    assert_true(is_declined(SIGILL));
    assert_int_equal(makes, 0);
}

TEST(breakpoint_throws_only_at_a_fault_site)
{
    prepare_catch(test, install_trap(test, emit_breakpoint, true));
    assert_false(is_declined(SIGTRAP));
    assert_int_equal(makes, 1);
    prepare_catch(test, install_trap(test, emit_breakpoint, false));
    assert_true(is_declined(SIGTRAP));
    assert_int_equal(makes, 0);
}

static chain constructor;

static uint64_t collect_in_constructor(chain *self)
{
    ensure(roost_update_stack(self->stack, &heap.collector) == ROOST_OK);
    return ++heap.epoch;
}

static uint64_t make_with_constructor(void *user, uint32_t fault_kind)
{
    (void)user;
    (void)fault_kind;
    call(constructor.links[0].handle.address, 0);
    return object_address(THROWN, heap.epoch);
}

static void on_fault_construct(int number, siginfo_t *info, void *context)
{
    (void)number;
    ensure(roost_throw_fault(program.stack, info, context, make_with_constructor, NULL));
}

TEST(compiled_code_that_a_maker_calls_directly_has_its_roots_moved)
{
    static root_model constructor_model;
    prepare_catch(test, give_bad_address);
    plan_roots(&model, &program, ROOST_ROOT_INTERIOR + 1);
    install_chain(&program);
    plan_chain(&constructor, test, program.stack, 3, 1, collect_in_constructor);
    plan_roots(&constructor_model, &constructor, ROOST_ROOT_INTERIOR + 1);
    install_chain(&constructor);
    install_handler(SIGSEGV, on_fault_construct, true);
    const uint64_t result = run_chain(&program);
    remove_handler(SIGSEGV);
    assert_int_equal(result, object_address(THROWN, 1));
    ensure_variables(&model, &program, 0, 1);
    for (size_t link = 0; link < constructor.length; link++) {
        ensure_variables(&constructor_model, &constructor, link, 1);
    }
}

TEST(signal_that_a_process_sent_is_declined_even_at_a_fault_site)
{
    prepare_catch(test, give_bad_address);
    forges_sender = true;
    assert_true(is_declined(SIGSEGV));
    assert_int_equal(makes, 0);
}

static uint64_t fault_in_native_code(chain *self)
{
    return *(const volatile uint64_t *)self->user;
}

TEST(fault_in_native_code_is_declined)
{
    const roost_extent guard = take_addresses(page_bytes());
    prepare_catch(test, fault_in_native_code);
    program.user = (void *)guard.start;
    assert_true(is_declined(SIGSEGV));
    assert_int_equal(makes, 0);
    return_addresses(guard);
}

/* Calls itself for ever, after probing the stack for more than the next frame needs. */
static uintptr_t install_recursion(fixture *test)
{
    roost_builder *builder = test->builder;
    roost_builder_reset(builder);
    const roost_label start = label_here(builder);
    const procedure code = begin_procedure(builder, "recursion", SHAPE_POINTERLESS, ALL_PRESERVED);
    for (size_t i = 0; i < convention.general_preserved_count; i++) {
        emit_set(builder, convention.preserved[i], i);
    }
    emit_sum(builder, convention.scratch[0], machine.stack_pointer, -2 * FRAME_SIZE);
    roost_builder_fault_site(builder, roost_builder_here(builder), FAULT_KIND, NULL, 0);
    emit_load(builder, convention.scratch[0], convention.scratch[0], 0);
    emit_plain_call(builder, roost_to_label(start));
    roost_builder_safepoint(builder, roost_builder_here(builder), NULL, 0);
    emit_epilogue(&code);
    return commit(test).address;
}

static void overflow_twice(void *user)
{
    (void)user;
    for (uint32_t epoch = 0; epoch < 2; epoch++) {
        set_variables(&model, &program, 0, epoch);
        ensure(run_chain(&program) == object_address(THROWN, epoch + 1));
        ensure_variables(&model, &program, 0, epoch + 1);
    }
}

TEST(stack_overflow_throws_and_the_stack_serves_again)
{
    static fibre small;
    open_fibre(&small, test->runtime, overflow_twice, NULL);
    prepare_catch(test, (chain_hook *)install_recursion(test));
    roost_stack *home = program.stack;
    program.stack = small.stack;
    plan_roots(&model, &program, ROOST_ROOT_INTERIOR + 1);
    install_chain(&program);
    install_handler(SIGSEGV, on_fault, true);
    resume_fibre(&small, home);
    remove_handler(SIGSEGV);
    assert_int_equal(makes, 2);
    close_fibre(&small);
}
