/* The offsets that descriptor.S shares with run/thread_local.c, which checks them.
 *
 * A TLS descriptor's function must preserve every register but its result. It looks the block up
 * in a small cache that each thread has, and on a miss calls the block's `refill` entry. That entry
 * is never bound, so each call runs its resolver with all registers saved; it fills the line and
 * returns, with a zero result if it could not. A line is read and written by one instruction,
 * because a signal handler may replace it at any point. */
#ifndef ELF_ARCH_DESCRIPTOR_H
#define ELF_ARCH_DESCRIPTOR_H

#define DESCRIPTOR_BLOCK 8
#define DESCRIPTOR_OFFSET 16

#define BLOCK_SERIAL 0
#define BLOCK_LINE 8
#define BLOCK_REFILL 16

#endif
