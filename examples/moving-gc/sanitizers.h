/* Tells AddressSanitizer and ThreadSanitizer about fibres. Roost needs none of this. The functions
 * are weak, so each is null unless its sanitizer is linked in. */
#ifndef MOVING_GC_SANITIZERS_H
#define MOVING_GC_SANITIZERS_H

#include <roost/types.h>

#define WEAK(symbol) __asm__(symbol) __attribute__((weak))

void asan_start_switch(void **saved, const void *bottom, size_t size)
    WEAK("__sanitizer_start_switch_fiber");
void asan_finish_switch(void *saved, const void **old_bottom, size_t *old_size)
    WEAK("__sanitizer_finish_switch_fiber");
void *tsan_current(void) WEAK("__tsan_get_current_fiber");
void *tsan_create(unsigned flags) WEAK("__tsan_create_fiber");
void tsan_destroy(void *state) WEAK("__tsan_destroy_fiber");
void tsan_switch(void *state, unsigned flags) WEAK("__tsan_switch_to_fiber");

static inline void *sanitizer_current_fibre(void)
{
    return tsan_current ? tsan_current() : NULL;
}

static inline void *sanitizer_create_fibre(void)
{
    return tsan_create ? tsan_create(0) : NULL;
}

static inline void sanitizer_destroy_fibre(void *state)
{
    if (tsan_destroy) {
        tsan_destroy(state);
    }
}

/* Comes just before a switch, and gives what sanitizer_arrive wants after it. It must be inlined,
 * or ThreadSanitizer would see it called on one fibre and return on another. */
static inline __attribute__((always_inline)) void *sanitizer_leave(void *state, roost_window stack)
{
    void *saved = NULL;
    if (asan_start_switch) {
        asan_start_switch(&saved, (const void *)stack.low, stack.high - stack.low);
    }
    if (tsan_switch) {
        tsan_switch(state, 0);
    }
    return saved;
}

static inline void sanitizer_arrive(void *saved)
{
    if (asan_finish_switch) {
        asan_finish_switch(saved, NULL, NULL);
    }
}

#endif
