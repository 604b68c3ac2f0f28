/* Making and switching fibres. */
#include "stack/fibre.h"

#include "support/process.h"

#include <sys/mman.h>

#define STACK_SIZE (256 * KIB)

/* Each is present only under its sanitizer. */
#define OPTIONAL(name) __asm__(name) __attribute__((weak))
void start_switch(void **fake_stack, const void *bottom, size_t size)
    OPTIONAL("__sanitizer_start_switch_fiber");
void finish_switch(void *fake_stack, const void **bottom, size_t *size)
    OPTIONAL("__sanitizer_finish_switch_fiber");
void unpoison(const void *start, size_t size) OPTIONAL("__asan_unpoison_memory_region");
void *create_watched_fibre(unsigned flags) OPTIONAL("__tsan_create_fiber");
void destroy_watched_fibre(void *watched) OPTIONAL("__tsan_destroy_fiber");
void *current_watched_fibre(void) OPTIONAL("__tsan_get_current_fiber");
void switch_watched_fibre(void *watched, unsigned flags) OPTIONAL("__tsan_switch_to_fiber");

static void switch_in(void *user)
{
    fibre *self = user;
    const roost_window bounds = roost_stack_bounds(self->stack);
    void *fake_stack = NULL;
    if (start_switch) {
        start_switch(&fake_stack, (const void *)bounds.low, bounds.high - bounds.low);
    }
    if (switch_watched_fibre) {
        self->sanitizer_resumer = current_watched_fibre();
        switch_watched_fibre(self->sanitizer_fibre, 0);
    }
    swapcontext(&self->resumer, &self->context);
    if (finish_switch) {
        finish_switch(fake_stack, NULL, NULL);
    }
}

static void arrive(fibre *self, void *fake_stack)
{
    if (finish_switch) {
        finish_switch(fake_stack, &self->resumer_bottom, &self->resumer_size);
    }
}

static void switch_out(void *user)
{
    fibre *self = user;
    void *fake_stack = NULL;
    if (start_switch) {
        start_switch(self->finished ? NULL : &fake_stack, self->resumer_bottom, self->resumer_size);
    }
    if (switch_watched_fibre) {
        switch_watched_fibre(self->sanitizer_resumer, 0);
    }
    swapcontext(&self->context, &self->resumer);
    arrive(self, fake_stack);
}

static void start(unsigned high, unsigned low)
{
    fibre *self = (fibre *)((uintptr_t)high << 32 | low);
    arrive(self, NULL);
    roost_stack_run(self->stack, self->body, self->user);
    self->finished = true;
    switch_out(self);
}

void open_fibre(fibre *self, roost_runtime *runtime, roost_action body, void *user)
{
    *self = (fibre){
        .memory = take_addresses(STACK_SIZE + 2 * page_bytes()), .body = body, .user = user};
    const uintptr_t low = self->memory.start + page_bytes();
    ensure(mprotect((void *)low, STACK_SIZE, PROT_READ | PROT_WRITE) == 0);
    self->stack = new_stack(runtime, (roost_window){low, low + STACK_SIZE});
    self->sanitizer_fibre = create_watched_fibre ? create_watched_fibre(0) : NULL;
    getcontext(&self->context);
    self->context.uc_stack = (stack_t){.ss_sp = (void *)low, .ss_size = STACK_SIZE};
    makecontext(&self->context, (void (*)(void))start, 2, (unsigned)((uintptr_t)self >> 32),
                (unsigned)(uintptr_t)self);
}

void close_fibre(fibre *self)
{
    roost_stack_destroy(self->stack);
    if (destroy_watched_fibre) {
        destroy_watched_fibre(self->sanitizer_fibre);
    }
    if (unpoison) {
        unpoison((const void *)self->memory.start, self->memory.size);
    }
    return_addresses(self->memory);
}

void resume_fibre(fibre *self, roost_stack *from)
{
    roost_stack_suspend(from, switch_in, self);
}

void yield_fibre(fibre *self)
{
    roost_stack_suspend(self->stack, switch_out, self);
}
