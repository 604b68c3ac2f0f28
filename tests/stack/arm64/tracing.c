/* Tracing by breakpoints, since a thread cannot step itself. Each trap takes the breakpoints out,
 * lets the observer look, and plants new ones wherever the next instruction can lead. From then
 * until it returns, the handler must run nothing that the traced code runs, so it calls no libc. */
#include "stack/tracing.h"

#include "stack/walks.h"
#include "support/arm64/encoders.h"
#include "support/process.h"

#include <sys/mman.h>
#include <sys/syscall.h>

#define MOST_PLANTED 4
#define ADDRESS_BITS 48

static struct {
    uint32_t *place;
    uint32_t original;
} planted[MOST_PLANTED];

static size_t planted_count;
static size_t page_size;
static instruction_observer *current_observer;
static volatile bool finished;

static void protect(const uint32_t *place, long protection)
{
    register long result __asm__("x0") = (long)((uintptr_t)place & -page_size);
    register size_t size __asm__("x1") = page_size;
    register long wanted __asm__("x2") = protection;
    register long number __asm__("x8") = SYS_mprotect;
    __asm__ volatile("svc 0" : "+r"(result) : "r"(size), "r"(wanted), "r"(number) : "memory");
    ensure(result == 0);
}

static void replace(uint32_t *place, uint32_t instruction)
{
    protect(place, PROT_READ | PROT_WRITE | PROT_EXEC);
    *place = instruction;
    __asm__ volatile("dc cvau, %0; dsb ish; ic ivau, %0; dsb ish; isb" : : "r"(place) : "memory");
    protect(place, PROT_READ | PROT_EXEC);
}

static void plant(uint32_t *place)
{
    ensure(planted_count < MOST_PLANTED);
    planted[planted_count].place = place;
    planted[planted_count++].original = *place;
    replace(place, breakpoint());
}

static int32_t signed_field(uint32_t instruction, unsigned lowest, unsigned width)
{
    return (int32_t)(instruction << (32 - lowest - width)) >> (32 - width);
}

static bool is_direct_branch(uint32_t instruction)
{
    return (instruction & 0x7c000000) == branch();
}

static bool is_register_branch(uint32_t instruction)
{
    return (instruction & 0xfe000000) == (branch_to(0) & 0xfe000000);
}

/* In instructions; zero if it is no conditional branch. */
static int32_t conditional_distance(uint32_t instruction)
{
    const bool tests_flags = instruction >> 24 == 0x54;
    if (tests_flags || (instruction & 0x7e000000) == (branch_if_zero(0) & 0x7e000000)) {
        return signed_field(instruction, 5, 19);
    }
    return (instruction & 0x7e000000) == branch_if_even(0) ? signed_field(instruction, 5, 14) : 0;
}

static bool is_exclusive(uint32_t instruction, bool loads)
{
    const bool swaps_pair = (instruction & 0x80200000) == 0x00200000;
    return (instruction & 0x3fc00000) == (0x08000000 | (uint32_t)loads << 22) && !swaps_pair;
}

static void plant_successors(const mcontext_t *state)
{
    uint32_t *pc = (uint32_t *)state->pc;
    if (is_direct_branch(*pc)) {
        plant(pc + signed_field(*pc, 0, 26));
        return;
    }
    if (is_register_branch(*pc)) {
        const bool authenticates_link = (*pc >> 5 & 31) == 31;
        const uint64_t target = state->regs[authenticates_link ? LINK_REGISTER : *pc >> 5 & 31];
        plant((uint32_t *)(target & ((UINT64_C(1) << ADDRESS_BITS) - 1)));
        return;
    }
    /* A trap between an exclusive load and its store would make the store fail for ever. */
    for (const bool is_atomic = is_exclusive(*pc, true);; pc++) {
        const bool is_last = !is_atomic || is_exclusive(*pc, false);
        if (conditional_distance(*pc) != 0) {
            plant(pc + conditional_distance(*pc));
        }
        if (is_last) {
            plant(pc + 1);
            return;
        }
    }
}

static void on_breakpoint(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    while (planted_count != 0) {
        planted_count--;
        replace(planted[planted_count].place, planted[planted_count].original);
    }
    if (!finished) {
        current_observer(context);
        plant_successors(&((const ucontext_t *)context)->uc_mcontext);
    }
}

void trace_instructions(void (*body)(void), instruction_observer *observer)
{
    current_observer = observer;
    page_size = page_bytes();
    finished = false;
    install_handler(SIGTRAP, on_breakpoint, true);
    plant((uint32_t *)(uintptr_t)body);
    body();
    finished = true;
    remove_handler(SIGTRAP);
}
