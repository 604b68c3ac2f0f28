/* The program that the machine runs, standing in for the output of a language's front end. It says
 * nothing about roots: LLVM finds them, and reloads them after every call. */
#define VM_PROGRAM
#include "vm.h"

#define BRANCHES 3

/* In try.ll, since C has no catch. Runs `body`, and returns what it throws, or null. */
vm_reference try_call(void (*body)(vm_task *, vm_reference), vm_task *task, vm_reference argument);

void run_task(vm_task *task);

static vm_reference build_tree(int64_t depth, int64_t number) // NOLINT(misc-no-recursion)
{
    vm_reference tree = vm_allocate(depth > 0 ? BRANCHES : 0, number);
    for (size_t index = 0; index < tree->length; index++) {
        tree->fields[index] = build_tree(depth - 1, number);
    }
    return tree;
}

/* This allocates nothing, so it polls: otherwise a collection would have to wait for it. */
static int64_t sum_tree(vm_task *task, vm_reference tree) // NOLINT(misc-no-recursion)
{
    if (*task->poll_word != 0) {
        vm_poll();
    }
    int64_t sum = tree->number;
    for (size_t index = 0; index < tree->length; index++) {
        sum += sum_tree(task, tree->fields[index]);
    }
    return sum;
}

static void add_or_throw(vm_task *task, vm_reference tree)
{
    if (tree->number % 10 == 0) {
        vm_reference exception = vm_allocate(1, 0);
        exception->fields[0] = tree;
        vm_throw(exception);
    }
    task->total += sum_tree(task, tree);
}

void run_task(vm_task *task)
{
    vm_reference kept = build_tree(task->depth, task->number);
    for (int64_t round = 0; round < task->rounds; round++) {
        vm_reference fresh = build_tree(task->depth, round);
        vm_yield();
        vm_reference exception = try_call(add_or_throw, task, fresh);
        if (exception != NULL) {
            vm_sleep(200);
            task->caught += exception->fields[0] == fresh;
        }
        task->total += sum_tree(task, kept);
    }
}
