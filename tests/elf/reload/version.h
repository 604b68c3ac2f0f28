/* Each source here is compiled once for each VERSION, as if it had been edited between builds. */
#ifndef VERSION
#define VERSION 1
#endif

#define BY_VERSION(first, later) (VERSION == 1 ? (first) : (later))

#define OUT_OF_LINE __attribute__((noinline))

/* The host's. A test reloads from inside it, while its callers are on the stack. */
void interlude(void);
void note(char event);

/* Keeps the compiler from knowing a value. */
static inline long opaque(long value)
{
    __asm__ volatile("" : "+r"(value));
    return value;
}
