/* The marks in tiny.c's object that are replaced to make each copy different. */
#ifndef BENCH_WORK_TINY_H
#define BENCH_WORK_TINY_H

#include <stdint.h>

#define TINY_NAME "tiny_XXXXX"
#define TINY_ANSWER 0x7a5b

uint32_t tiny_XXXXX(void);

#endif
