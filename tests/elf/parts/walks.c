/* Code for walks to pass through. */

#ifdef PART_UNWALKABLE
long look_back(void);

__attribute__((noinline)) long describable(void)
{
    return look_back() + 1;
}

/* From here on, the caller's register 3 is said to be the value of an expression. */
__attribute__((noinline)) long indescribable(void)
{
    __asm__ volatile(".cfi_escape 0x16, 3, 1, 0x30" : : : "memory");
    return describable() + 1;
}

long outermost(void)
{
    return indescribable() + 1;
}
#endif

#ifdef PART_STUB_USER
int atexit(void (*handler)(void));
int getpid(void);
long count_own(void);
long count_host(void);
long indirect(void);

static void do_nothing(void)
{
}

/* Each is used twice, to take its slow path and then its quick one. No code can be near both libc
 * and the test, which the resolver of `indirect` calls, so one of them takes a veneer. */
long use_stubs(void)
{
    long sum = atexit(do_nothing) + (getpid() == 0);
    for (int round = 0; round < 2; round++) {
        sum += count_own() + count_host() + indirect();
    }
    return sum;
}
#endif

#ifdef PART_ROOM
/* Memory within reach of its round's code. */
_Alignas(8) char room[1 << 20];
#endif
