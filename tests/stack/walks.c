/* Comparing cursors with chains. */
#include "stack/walks.h"

#include "support/locks.h"

#include <errno.h>

static uint64_t preserved_value(const chain_link *link, size_t index)
{
    while (!owns_variable(link, DATA_SLOTS + index)) {
        link--;
    }
    return link->before[DATA_SLOTS + index];
}

/* Whether only compiled code lies between a link and the one that gave the register its value. */
static bool is_predictable(const chain_link *link, size_t index)
{
    for (; !owns_variable(link, DATA_SLOTS + index); link--) {
        if (link[-1].route > ROUTE_ENTRY) {
            return false;
        }
    }
    return true;
}

void ensure_frame_is(const roost_cursor *cursor, const roost_frame *frame, const chain_link *link)
{
    ensure(roost_code_start(frame->code) == link->handle.address);
    ensure(frame->pc == link->return_address);
    ensure(frame->sp == link->sp);
    ensure(!frame->interrupted);
    const uintptr_t cfa = roost_cursor_cfa(cursor);
    ensure(cfa > frame->sp);
    ensure(word_at(cfa + (uintptr_t)slot_offset(0)) == link->before[0]);
    ensure(!roost_cursor_register(cursor, machine.stack_pointer));
    for (size_t i = 0; i < convention.preserved_count; i++) {
        const uint64_t *place = roost_cursor_register(cursor, convention.preserved[i]);
        ensure(place);
        ensure(!is_predictable(link, i) || *place == preserved_value(link, i));
    }
}

static inline __attribute__((always_inline)) void start_cursor(roost_cursor *cursor,
                                                               const roost_reader *reader,
                                                               const roost_stack *stack,
                                                               walk_start start, void *context)
{
    if (start == FROM_HERE) {
        roost_cursor_from_here(cursor, reader, stack);
    } else if (start == FROM_STACK) {
        roost_cursor_from_stack(cursor, reader, stack);
    } else {
        roost_cursor_from_signal(cursor, reader, stack, context);
    }
}

static void ensure_same_frames(const roost_frame *a, const roost_frame *b, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        ensure(a[i].code == b[i].code && a[i].pc == b[i].pc && a[i].sp == b[i].sp);
        ensure(a[i].interrupted == b[i].interrupted && a[i].calls_native == b[i].calls_native);
    }
}

void ensure_whole_walk(const chain *self, walk_start start, void *context)
{
    const size_t locks = locks_taken();
    const int error = errno;
    roost_reader reader;
    roost_read_begin(self->test->runtime, &reader);
    roost_cursor cursor;
    roost_frame frames[MOST_LINKS + 1];
    start_cursor(&cursor, &reader, self->stack, start, context);
    for (size_t i = 0; i < self->length; i++) {
        const chain_link *link = &self->links[self->length - 1 - i];
        ensure(roost_cursor_next(&cursor, &frames[i]));
        ensure_frame_is(&cursor, &frames[i], link);
        ensure(i == 0 || frames[i].calls_native == (link->route > ROUTE_ENTRY));
    }
    ensure(!roost_cursor_next(&cursor, &frames[self->length]));
    ensure(roost_cursor_state(&cursor) == ROOST_WALK_COMPLETE);

    for (size_t capacity = 0; capacity <= self->length + 1; capacity++) {
        roost_frame traced[MOST_LINKS + 1];
        start_cursor(&cursor, &reader, self->stack, start, context);
        const size_t count = roost_cursor_trace(&cursor, traced, capacity);
        ensure(count == (capacity < self->length ? capacity : self->length));
        ensure(roost_cursor_state(&cursor) ==
               (count < self->length ? ROOST_WALK_GOING : ROOST_WALK_COMPLETE));
        ensure_same_frames(traced, frames, count);
    }
    roost_read_end(&reader);
    ensure(locks_taken() == locks && errno == error);
}

uint64_t walk_from_here(chain *self)
{
    ensure_whole_walk(self, FROM_HERE, NULL);
    return LEAF_RESULT;
}

uint64_t walk_from_stack(chain *self)
{
    ensure_whole_walk(self, FROM_STACK, NULL);
    return LEAF_RESULT;
}

roost_walk_state count_frames(const roost_stack *stack, walk_start start, size_t *count)
{
    roost_reader reader;
    roost_read_begin(roost_stack_runtime(stack), &reader);
    roost_cursor cursor;
    start_cursor(&cursor, &reader, stack, start, NULL);
    *count = 0;
    for (roost_frame frame; roost_cursor_next(&cursor, &frame);) {
        ++*count;
    }
    const roost_walk_state state = roost_cursor_state(&cursor);
    roost_read_end(&reader);
    return state;
}

static struct sigaction old_action;
static stack_t old_stack;

void install_handler(int number, signal_handler *handler, bool on_alternate_stack)
{
    static _Alignas(16) char memory[256 * KIB];
    const struct sigaction action = {
        .sa_sigaction = handler, .sa_flags = SA_SIGINFO | (on_alternate_stack ? SA_ONSTACK : 0)};
    ensure(sigaltstack(&(const stack_t){.ss_sp = memory, .ss_size = sizeof memory}, &old_stack) ==
           0);
    ensure(sigaction(number, &action, &old_action) == 0);
}

void remove_handler(int number)
{
    ensure(sigaction(number, &old_action, NULL) == 0);
    ensure(sigaltstack(&old_stack, NULL) == 0);
}
