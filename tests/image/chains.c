/* The chains of the tests of stacks and deoptimisation, with most links in images: their frames are
 * walked, scanned, thrown through and deoptimised as those of installed code are.
 *
 * A link's commit passes through here, where its code is saved, opened and then freed. */
#include "image/host.h"
#include "life/detours.h"
#include "support/locks.h"

#define ROUNDS 16

static uintptr_t displacement; /* of the last link, from where it was committed */
static size_t saved_links;

DECLARE_WRAPPED(roost_builder_commit);
DECLARE_WRAPPED(roost_builder_address);

roost_status wrapped_roost_builder_commit(roost_builder *builder, roost_domain *domain,
                                          roost_handle *handle)
{
    assert_ok(real_roost_builder_commit(builder, domain, handle));
    displacement = 0;
    if (random_one_in(&host.test->random, 4)) {
        return ROOST_OK;
    }
    restart_writer(NULL, NULL);
    add_unit();
    roost_image *image = open_image(domain, finish_image());
    const char *name = roost_code_name(record_at(host.test, handle->address));
    const uintptr_t address = find_name(image, name);
    stop_reading(host.test);
    assert_ok(roost_code_free(host.test->runtime, *handle));
    displacement = address - handle->address;
    *handle = handle_at(address);
    saved_links++;
    return ROOST_OK;
}

uintptr_t wrapped_roost_builder_address(const roost_builder *builder, roost_label label)
{
    return real_roost_builder_address(builder, label) + displacement;
}

static void plan(fixture *test, size_t routes, chain_hook *leaf)
{
    drop_writer();
    plan_random_detours(test, routes, leaf);
    use_portable_builder(test);
    host.names_addresses = true;
}

static uint64_t walk_collect_and_walk(chain *self)
{
    walk_from_here(self);
    move_objects();
    move_objects();
    return walk_from_here(self);
}

IMAGE_TEST(saved_frames_are_walked_and_their_roots_are_moved)
{
    saved_links = 0;
    for (size_t round = 0; round < repetitions(ROUNDS); round++) {
        plan(test, ROUTE_COUNT, walk_collect_and_walk);
        install_detours();
        assert_int_equal(run_chain(&detours.program), LEAF_RESULT);
        assert_ran_on(ALL_LINKS);
    }
    assert_int_not_equal(saved_links, 0);
}

static size_t handlers_run;

static void collect_in_handler(const link_clause *clause, uint64_t exception, uint64_t second)
{
    ensure(exception == thrown_object());
    ensure(clause->kind >= ROOST_CLAUSE_FINALLY || second == clause->selector);
    handlers_run++;
    move_objects();
}

static uint32_t accept_exception(uint64_t exception, uintptr_t cfa, uintptr_t frame_pointer,
                                 const link_clause *clause)
{
    (void)frame_pointer;
    return exception == thrown_object() && cfa > clause->link->sp;
}

IMAGE_TEST(exception_passes_saved_finally_clauses_to_a_saved_catch_or_filter)
{
    static const uint64_t type;
    for (size_t round = 0; round < repetitions(ROUNDS); round++) {
        plan(test, THROWING_ROUTES, invalidate_and_throw);
        chain *program = &detours.program;
        detours.doomed = 0;
        program->handler = collect_in_handler;
        program->filter = accept_exception;
        size_t expected = 1;
        for (size_t i = 0; i < program->length; i++) {
            program->links[i].cold_handlers = random_one_in(&test->random, 2);
            if (random_one_in(&test->random, 2)) {
                add_clause(&program->links[i], ROOST_CLAUSE_FINALLY, 0);
                expected++;
            }
        }
        add_clause(&program->links[0], round % 2 ? ROOST_CLAUSE_FILTER : ROOST_CLAUSE_CATCH,
                   round % 2 ? 0 : (uintptr_t)&type);
        install_detours();
        handlers_run = 0;
        const uint64_t result = run_chain(program);
        assert_int_equal(result, thrown_object());
        assert_int_equal(handlers_run, expected);
        assert_ran_on(LINK(0));
    }
}

static uint64_t give_null(chain *self)
{
    (void)self;
    return 0;
}

static uint64_t make_exception(void *user, uint32_t fault_kind)
{
    (void)user;
    ensure(fault_kind == 9);
    move_objects();
    return thrown_object();
}

static void throw_fault(int number, siginfo_t *info, void *context)
{
    (void)number;
    ensure(roost_throw_fault(detours.program.stack, info, context, make_exception, NULL));
}

IMAGE_TEST(fault_in_saved_code_is_thrown)
{
    install_handler(SIGSEGV, throw_fault, false);
    for (size_t round = 0; round < repetitions(ROUNDS / 2); round++) {
        plan(test, THROWING_ROUTES, give_null);
        last_link(&detours.program)->fault_kind = 9;
        add_clause(&detours.program.links[0], ROOST_CLAUSE_CATCH, 0);
        install_detours();
        const uint64_t result = run_chain(&detours.program);
        assert_int_equal(result, object_address(0, 1));
        assert_ran_on(LINK(0));
    }
    remove_handler(SIGSEGV);
}

IMAGE_TEST(saved_frames_are_deoptimised_when_their_calls_return)
{
    for (size_t round = 0; round < repetitions(ROUNDS); round++) {
        plan(test, ROUTE_COUNT, invalidate_and_return);
        detours.hook = collect_and_read_again;
        install_detours();
        assert_doomed_links_return(run_chain(&detours.program));
    }
}

IMAGE_TEST(saved_frames_are_deoptimised_when_an_exception_reaches_them)
{
    for (size_t round = 0; round < repetitions(ROUNDS); round++) {
        plan(test, THROWING_ROUTES, invalidate_and_throw);
        install_detours();
        uint64_t exception;
        assert_status(try_chain(&detours.program, &exception), ROOST_ERROR_THROWN);
        assert_int_equal(exception, thrown_object());
        assert_deoptimised(detours.doomed, ROOST_CAUSE_EXCEPTION);
    }
}
