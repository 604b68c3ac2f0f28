/* The trial of a resolver that clobbers every register: a body cannot tell a lazy call, first or
 * warm, from a direct one. */
#include "call/register_file.h"
#include "dispatch/matrix/programs.h"

register_file registers_seen;

static register_file given;
static call_record record;

static void do_nothing(void)
{
}

static roost_status clobber_everything(scene *self)
{
    static register_file junk;
    random_fill(&self->test->random, &junk, sizeof junk);
    registers_call((uintptr_t)do_nothing, &junk);
    return ROOST_OK;
}

/* Starts a caller with the given registers, and tells which ones its body finds. */
static register_file registers_in_body(scene *self, uintptr_t caller, call_opening opening)
{
    roost_builder *builder = self->test->builder;
    roost_builder_reset(builder);
    emit_set(builder, convention.arguments[0], (uintptr_t)&record);
    emit_jump(builder, roost_to_address(caller));
    const uintptr_t start = commit(self->test).address;

    fill_record(self, opening, &record);
    memset(&registers_seen, 0, sizeof registers_seen);
    registers_call(start, &given);
    ensure_arguments_arrived(self, &record);
    assert_memory_equal(record.after, record.before, sizeof record.after);
    return registers_seen;
}

static void assert_same_part(const register_file *a, const register_file *b, size_t from, size_t to)
{
    assert_memory_equal(a->bytes + from, b->bytes + from, to - from);
}

/* A relayed call has a frame of Roost's in between, so only its arguments can be the same. */
static void assert_indistinguishable(const scene *self, const register_file *lazy,
                                     const register_file *direct)
{
    const call_kind *kind = self->kind;
    assert_same_part(lazy, direct, FILE_MASKS, FILE_SIZE);
    if (!kind->relays) {
        assert_same_part(lazy, direct, FILE_GENERAL, FILE_FLAGS);
        assert_same_part(lazy, direct, FILE_FLOAT_STATUS, FILE_MASKS);
    }
    if (self->entry && self->stub == roost_entry_address(self->entry)) {
        assert_same_part(lazy, direct, FILE_FLAGS, FILE_FLOAT_STATUS);
    }
}

static void try_clobbering(scene *self)
{
    random_fill(&self->test->random, &given, sizeof given);
    const uintptr_t callers[] = {install_direct_caller(self), self->caller, self->caller};
    static register_file seen[LENGTH_OF(callers)];
    for (size_t i = 0; i < LENGTH_OF(callers); i++) {
        seen[i] = registers_in_body(self, callers[i], i == 0 ? WITH_RECEIVER : self->kind->opening);
    }
    assert_int_equal(self->runs, 1);
    assert_indistinguishable(self, &seen[1], &seen[0]);
    assert_indistinguishable(self, &seen[2], &seen[0]);
    /* The direct call itself carries at least the vectors that are arguments everywhere. */
    assert_same_part(&seen[0], &given, FILE_VECTORS, FILE_VECTORS + 8 * 16);
}

TEST(resolver_that_clobbers_every_register_leaves_all_arguments_whole)
{
    print_message("vector registers: %s\n", registers_detect());
    for_each_scene(
        test, try_clobbering,
        (trial_options){.hook = clobber_everything, .epilogue = (uintptr_t)registers_capture});
}
