/* Reads the clock and the kernel's account of this process's memory. */
#include "harness/gauge.h"

#include "harness/check.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

uint64_t gauge_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

double gauge_nanoseconds_each(uint64_t start, size_t operations)
{
    return (double)(gauge_now() - start) / (double)operations;
}

double gauge_milliseconds(uint64_t start)
{
    return (double)(gauge_now() - start) / 1e6;
}

double gauge_memory(void)
{
    static const char label[] = "Pss:";
    malloc_trim(0);
    FILE *file = fopen("/proc/self/smaps_rollup", "r");
    check(file != NULL, "cannot open /proc/self/smaps_rollup");
    double kibibytes = 0;
    char line[256];
    while (fgets(line, sizeof line, file) != NULL) {
        if (strncmp(line, label, strlen(label)) == 0) {
            kibibytes = strtod(line + strlen(label), NULL);
        }
    }
    fclose(file);
    check(kibibytes > 0, "/proc/self/smaps_rollup gives no proportional set size");
    return kibibytes * 1024;
}
