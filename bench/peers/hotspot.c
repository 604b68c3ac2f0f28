/* Starts Java and reads its figure. */
#include "peers/hotspot.h"

#include "harness/check.h"

#include <stdio.h>
#include <stdlib.h>

/* Each link is a frame of its own, which C2 has compiled by the end of the warm-up. */
#define JAVA_OPTIONS                                                                               \
    "-XX:+UseSerialGC -Xms256m -Xmx256m -Xmn32m -Xss64m -XX:-TieredCompilation -Xbatch "           \
    "-XX:CompileCommand=quiet '-XX:CompileCommand=dontinline,Chain::*'"

double hotspot_peer_slope(long shallow_laps, long deep_laps)
{
    char *command = NULL;
    check(asprintf(&command, "java " JAVA_OPTIONS " '%s' %ld %ld", JAVA_PROGRAM, shallow_laps,
                   deep_laps) > 0,
          "out of memory");
    FILE *java = popen(command, "r");
    check(java != NULL, "cannot start Java");
    double slope = 0;
    check(fscanf(java, "%lf", &slope) == 1, "Java gave no figure");
    check(pclose(java) == 0, "Java failed");
    free(command);
    return slope;
}
