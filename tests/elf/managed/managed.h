/* What programs with a collected heap see of their host. With STATEPOINTS defined, references are
 * in LLVM's address space 1; without, this is ordinary C. Any call to the host may move every
 * object.
 *
 * A reference is never kept in memory outside the heap, nor turned into a number. */
#ifndef TESTS_ELF_MANAGED_MANAGED_H
#define TESTS_ELF_MANAGED_MANAGED_H

#ifdef STATEPOINTS
#define MANAGED __attribute__((address_space(1)))
#else
#define MANAGED
#endif

/* Such functions are global too, so that their stack maps name them. */
#define SEPARATE __attribute__((noinline))

/* Gives a zeroed object of so many references, followed by so many numbers. */
void MANAGED *managed_allocate(long reference_count, long number_count);

/* Adds a number to the program's output. */
void managed_print(long value);

/* The programs that are written in C. */
void trees(void);
void arrays(void);
void frames(void);

#endif
