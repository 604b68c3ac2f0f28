/* Runs the rounds of a comparison and reports their medians. */
#include "harness/compare.h"

#include "harness/check.h"
#include "harness/gauge.h"

#include <errno.h>
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SIDE_ROOST,
    SIDE_PEER,
    SIDE_OTHER_PEER,
    MAX_SIDES
};

#define MAX_ROUNDS 64

/* A case has 30 seconds. No round begins unless it should end by this time, set-up included. */
#define DEADLINE_MILLISECONDS 26000

static uint64_t program_start;

__attribute__((constructor)) static void note_program_start(void)
{
    program_start = gauge_now();
}

static double take_turn_in_child(comparison_side side, void *work)
{
    int channel[2];
    check(pipe(channel) == 0, "cannot make a pipe");
    double figure = 0;
    pid_t child = fork();
    check(child >= 0, "cannot fork");
    if (child == 0) {
        figure = side(work);
        check(write(channel[1], &figure, sizeof figure) == sizeof figure, "cannot send a figure");
        _Exit(EXIT_SUCCESS);
    }
    close(channel[1]);
    check(read(channel[0], &figure, sizeof figure) == sizeof figure, "a turn gave no figure");
    close(channel[0]);
    check(waitpid(child, NULL, 0) == child, "cannot wait for a turn");
    return figure;
}

static double take_turn(const comparison *plan, comparison_side side)
{
    malloc_trim(0); /* no side inherits warm pages, or free lists to tidy, from another */
    double figure = plan->isolated ? take_turn_in_child(side, plan->work) : side(plan->work);
    check(isfinite(figure) && figure > 0, "a turn's figure is not a positive number");
    return figure;
}

static void run_round(const comparison *plan, size_t round, double figures[][MAX_ROUNDS])
{
    const comparison_side sides[MAX_SIDES] = {plan->roost, plan->peer, plan->other_peer};
    size_t count = plan->other_peer != NULL ? MAX_SIDES : MAX_SIDES - 1;
    for (size_t turn = 0; turn < count; turn++) {
        size_t side = (round + turn) % count;
        figures[side][round] = take_turn(plan, sides[side]);
    }
}

/* Returns how many rounds there was time for: at least one. */
static size_t run_rounds(const comparison *plan, double figures[][MAX_ROUNDS])
{
    size_t rounds = 0;
    double longest = 0;
    do {
        uint64_t start = gauge_now();
        run_round(plan, rounds++, figures);
        longest = fmax(longest, gauge_milliseconds(start));
    } while (rounds < plan->rounds &&
             gauge_milliseconds(program_start) + longest < DEADLINE_MILLISECONDS);
    return rounds;
}

static int order_figures(const void *left, const void *right)
{
    double difference = *(const double *)left - *(const double *)right;
    return (difference > 0) - (difference < 0);
}

static double median(double *figures, size_t count)
{
    qsort(figures, count, sizeof *figures, order_figures);
    return (figures[(count - 1) / 2] + figures[count / 2]) / 2;
}

void compare(const comparison *plan)
{
    check(plan->rounds <= MAX_ROUNDS, "too many rounds");
    double figures[MAX_SIDES][MAX_ROUNDS];
    size_t rounds = run_rounds(plan, figures);
    if (rounds < plan->rounds) {
        fprintf(stderr, "%s: there was time for only %zu of %zu rounds\n",
                program_invocation_short_name, rounds, plan->rounds);
    }
    double peer = median(figures[SIDE_PEER], rounds);
    if (plan->other_peer != NULL) {
        peer = fmin(peer, median(figures[SIDE_OTHER_PEER], rounds));
    }
    printf("%.3f\t%.3f\t%s\n", median(figures[SIDE_ROOST], rounds), peer, plan->unit);
}
