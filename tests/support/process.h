/* The process around a test: its mappings, children, threads and signals. */
#ifndef ROOST_TESTS_SUPPORT_PROCESS_H
#define ROOST_TESTS_SUPPORT_PROCESS_H

#include <roost/unit.h>

#include <pthread.h>
#include <sys/types.h>

size_t page_bytes(void);

typedef struct mapping_census {
    size_t executable;
    size_t writable_and_executable;
    size_t executable_bytes;
    size_t bytes;
} mapping_census;

mapping_census survey_mappings(void);

/* Whether the mapping at `address` has a permission: 'r', 'w' or 'x'. */
bool has_permission(uintptr_t address, char permission);

/* How many bytes of the pages under a range are in memory. */
size_t resident_bytes(uintptr_t start, size_t size);

size_t count_descriptors(void);

/* Inaccessible addresses that nothing else will use. */
roost_extent take_addresses(size_t size);
void return_addresses(roost_extent addresses);

/* A function that returns `value`, with all the addresses within branch range of it taken. */
typedef struct far_function {
    uintptr_t address;
    roost_extent surroundings; /* to be returned */
} far_function;

far_function map_far_function(uint32_t value);

/* Whether calling `address` raises the signal of a trap instruction. */
bool call_traps(uintptr_t address);

/* Forks. In the child, which must end with leave_child, a failed assertion ends the process. */
pid_t start_child(void);
_Noreturn void leave_child(void);
void assert_child_succeeds(pid_t child);

/* A pipe by which threads, signal handlers or processes wait for each other. */
typedef struct gate {
    int ends[2];
} gate;

gate gate_create(void);
void gate_destroy(const gate *passage);
void gate_open(const gate *passage); /* lets one waiter through */
void gate_wait(const gate *passage);

pthread_t start_thread(void *(*run)(void *), void *argument);
void join_thread(pthread_t thread);

/* `handler` may be SIG_DFL. */
void handle_signal(int number, void (*handler)(int));

#endif
