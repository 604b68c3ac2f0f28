/* Usage: moving-gc OBJECT...
 *
 * A small virtual machine. It links objects that LLVM compiled with statepoints, and runs their
 * run_task on several fibres of several threads, over one moving heap. docs/llvm.md explains it. */
#include "check.h"
#include "fibre.h"
#include "heap.h"
#include "vm.h"

#include <roost/elf.h>
#include <roost/roost.h>

#include <inttypes.h>
#include <pthread.h>
#include <unistd.h>

#define THREAD_COUNT 3
#define FIBRE_COUNT 3 /* on each thread */

static roost_runtime *runtime;
static uintptr_t run_task;
static _Thread_local roost_thread *this_thread;

/* The program calls these directly. A walk crosses their frames by their .eh_frame. */

vm_reference vm_allocate(size_t length, int64_t number)
{
    return heap_allocate(runtime, length, number);
}

void vm_poll(void)
{
    roost_thread_poll(this_thread);
}

void vm_yield(void)
{
    fibre_yield();
}

/* Other threads may collect while this one blocks, so the callee must leave the heap alone. */
void vm_sleep(uint64_t microseconds)
{
    roost_call_native(roost_thread_stack(this_thread), (uintptr_t)usleep, microseconds, 0, 0, 0);
}

void vm_throw(vm_reference exception)
{
    check(roost_throw(roost_thread_stack(this_thread), (uintptr_t)exception));
}

vm_reference vm_take_exception(void)
{
    return (vm_reference)roost_take_exception(roost_thread_stack(this_thread), NULL);
}

/* An exception that the program does not catch comes out of roost_call as an error. */
static void enter_program(void *task)
{
    const uint64_t arguments[] = {(uintptr_t)task};
    check(roost_call(roost_thread_stack(this_thread), run_task, arguments, 1, NULL));
}

static void run_fibres(roost_stack *home, vm_task *tasks)
{
    fibre *fibres[FIBRE_COUNT];
    for (size_t index = 0; index < FIBRE_COUNT; index++) {
        tasks[index].poll_word = roost_thread_poll_word(this_thread);
        fibres[index] = fibre_create(home, enter_program, &tasks[index]);
    }
    for (bool busy = true; busy;) {
        busy = false;
        for (size_t index = 0; index < FIBRE_COUNT; index++) {
            busy |= fibre_resume(fibres[index]);
        }
    }
    for (size_t index = 0; index < FIBRE_COUNT; index++) {
        fibre_destroy(fibres[index]);
    }
}

static void *run_thread(void *tasks)
{
    roost_stack *stack = NULL;
    check(roost_stack_create(runtime, NULL, &stack));
    check(roost_thread_attach(stack, NULL, &this_thread));
    run_fibres(stack, tasks);
    roost_thread_detach(this_thread);
    roost_stack_destroy(stack);
    return NULL;
}

/* The main thread is not attached, so it may block as it likes. */
static void run_threads(void)
{
    vm_task tasks[THREAD_COUNT * FIBRE_COUNT];
    for (int number = 0; number < THREAD_COUNT * FIBRE_COUNT; number++) {
        tasks[number] = (vm_task){.number = number};
    }
    pthread_t threads[THREAD_COUNT];
    for (size_t index = 0; index < THREAD_COUNT; index++) {
        require(pthread_create(&threads[index], NULL, run_thread, &tasks[index * FIBRE_COUNT]) == 0,
                "cannot start a thread");
    }
    for (size_t index = 0; index < THREAD_COUNT; index++) {
        pthread_join(threads[index], NULL);
    }
    for (int number = 0; number < THREAD_COUNT * FIBRE_COUNT; number++) {
        printf("task %d: total %" PRId64 ", caught %" PRId64 "\n", number, tasks[number].total,
               tasks[number].caught);
    }
    fprintf(stderr, "%zu collections\n", heap_collections());
}

/* The linker finds the vm_ functions with dlsym, so the executable exports them. */
static roost_elf_linker *link_program(char **paths, int count)
{
    roost_elf_linker *linker = NULL;
    check(roost_elf_create(roost_runtime_root(runtime),
                           ROOST_OPTIONS(roost_elf_options, .eager = true), &linker));
    for (int index = 0; index < count; index++) {
        check(roost_elf_add_file(linker, paths[index], 0));
    }
    check(roost_elf_link(linker));
    check(roost_elf_find(linker, "run_task", &run_task));
    return linker;
}

int main(int argc, char **argv)
{
    require(argc > 1, "usage: moving-gc OBJECT...");
    check(roost_runtime_create(NULL, &runtime));
    roost_elf_linker *linker = link_program(argv + 1, argc - 1);
    run_threads();
    roost_elf_destroy(linker);
    roost_runtime_destroy(runtime);
    return EXIT_SUCCESS;
}
