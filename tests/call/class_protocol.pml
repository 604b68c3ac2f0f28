/* A model of src/call/class.c, and of the stopping of threads in src/stack/turn.c, for spin. Names
 * are those of the C. What that does under the world's mutex is one atomic step here.
 *
 * An initialiser needs any classes in any order, as often as it likes, so one search covers every
 * dependency graph. It ends by succeeding, failing or being abandoned; a longjmp or a thread's exit
 * is a series of the last. The search shows that:
 *
 *   - nobody, the collector included, is left waiting for ever;
 *   - no class has two initialisers at once, or any after one has succeeded or failed;
 *   - whoever goes on sees the class finished, unless it is needed on a true cycle;
 *   - no initialiser runs while the world is stopped.
 *
 * THREADS is 2 or 3. With RING, each class needs only the next, and each thread starts at its
 * own. YIELD gives the runtime a `yield` that polls. Each WITHOUT_ option takes a part of the
 * protocol away, to show that the search notices. */

#define CLASSES 3
#define NONE 7

#define NEW 0
#define RUNNING 1
#define READY 2
#define FAILED 3

#define ASKED 1
#define STOPPED 2

#define COLLECTOR THREADS /* its number among those who sleep */

/* The protocol's own state. */
byte state[CLASSES] = NEW;
byte owner[CLASSES] = NONE;
byte awaited_by[THREADS] = NONE;
byte thread_state[THREADS];
bool waiting[THREADS];
byte asleep; /* on the world's condition variable, a bit for each */

/* What the initialisers and the collector do, which the protocol never reads. */
bool in_progress[CLASSES];
byte outcome[CLASSES] = NEW;
byte needs[CLASSES] = NONE; /* the class that its initialiser is asking for */
bool world_stopped;

/* Used only within one d_step. */
hidden byte next, steps;

inline broadcast()
{
    asleep = 0
}

/* In an atomic sequence, this lets go of the mutex until a broadcast. */
inline world_wait(who)
{
    asleep = asleep | 1 << who;
    !(asleep & 1 << who)
}

inline thread_stop()
{
    if
    :: atomic { thread_state[me] == 0 -> thread_state[me] = STOPPED }
    :: atomic { thread_state[me] == ASKED -> thread_state[me] = ASKED | STOPPED };
       broadcast()
    fi
}

inline thread_run()
{
    atomic {
        if
        :: thread_state[me] == STOPPED -> thread_state[me] = 0
        :: else ->
            waiting[me] = true;
            do
            :: waiting[me] -> world_wait(me)
            :: else -> break
            od
        fi
    }
}

inline await()
{
#ifdef YIELD
    do
    :: state[subject] != RUNNING -> break
    :: thread_state[me] == ASKED -> thread_stop(); thread_run()
    od
#else
#ifndef WITHOUT_STOPPING
    thread_stop();
#endif
    atomic {
        do
        :: state[subject] == RUNNING -> world_wait(me)
        :: else -> break
        od
    };
#ifndef WITHOUT_STOPPING
    thread_run()
#endif
#endif
}

/* Sets must_wait to `owner && !would_wait_for_itself`. */
inline decide_whether_to_wait()
{
    d_step {
#ifdef WITHOUT_CYCLE_DETECTION /* between threads; each still knows its own classes */
        must_wait = owner[subject] != NONE && owner[subject] != me;
#else
        must_wait = owner[subject] != NONE;
        next = subject;
        steps = 0;
        do
        :: must_wait && next != NONE && owner[next] != NONE ->
            must_wait = owner[next] != me;
            next = awaited_by[owner[next]];
            steps++;
            assert(steps <= THREADS)
        :: else -> break
        od;
#endif
        skip
    }
}

/* The initialisers, from the subject's on, ask for each other until they reach the current one. */
inline assert_true_cycle()
{
    d_step {
        assert(current != NONE);
        next = subject;
        steps = 0;
        do
        :: next != current ->
            assert(in_progress[next] && needs[next] != NONE && steps < CLASSES);
            next = needs[next];
            steps++
        :: else -> break
        od;
        skip
    }
}

inline choose_subject()
{
#ifdef RING
    subject = (current == NONE -> me % CLASSES : (current + 1) % CLASSES);
#else
    if
    :: subject = 0
    :: subject = 1
    :: subject = 2
    fi;
#endif
    if
    :: current != NONE -> needs[current] = subject
    :: else
    fi
}

inline begin_initialiser()
{
    assert(!in_progress[subject] && outcome[subject] == NEW && !world_stopped);
    in_progress[subject] = true;
    outer[subject] = current;
    current = subject
}

inline end_initialiser()
{
    assert(!world_stopped);
    subject = current;
    current = outer[subject];
    outer[subject] = NONE;
    in_progress[subject] = false;
    if
    :: outcome[subject] = READY
    :: outcome[subject] = FAILED
    :: outcome[subject] = NEW
    fi
}

/* The request for the subject is over. */
inline go_on()
{
    assert(!world_stopped);
    if
    :: current != NONE -> needs[current] = NONE
    :: else
    fi;
    subject = NONE
}

/* One round of the loop in claim. It leaves a subject only if the thread must await that. */
inline claim()
{
    awaited_by[me] = NONE;
    decide_whether_to_wait();
    if
    :: must_wait ->
        awaited_by[me] = subject;
        must_wait = false
    :: else ->
        if
        :: state[subject] == NEW ->
            owner[subject] = me;
            state[subject] = RUNNING;
            begin_initialiser()
        :: state[subject] == RUNNING -> assert_true_cycle()
        :: else -> assert(state[subject] == outcome[subject] && !in_progress[subject])
        fi;
        go_on()
    fi
}

inline leave()
{
    owner[subject] = NONE;
    state[subject] = outcome[subject];
#ifndef WITHOUT_BROADCAST
    broadcast()
#endif
}

proctype thread(byte me)
{
    byte current = NONE;        /* the class whose initialiser it is in */
    byte outer[CLASSES] = NONE; /* where it was before each of those */
    byte subject = NONE;
    bool must_wait;

    do
    :: atomic { subject == NONE -> choose_subject(); claim() }
    :: atomic { subject == NONE && current != NONE -> end_initialiser(); leave(); go_on() }
    :: subject == NONE && thread_state[me] == ASKED -> thread_stop(); thread_run()
    :: subject != NONE ->
        await();
        atomic { claim() }
    :: subject == NONE && current == NONE -> break
    od;
    thread_stop() /* it has detached */
}

#define ANY_IS_STOPPING                                                                            \
    (thread_state[0] == ASKED || thread_state[1] == ASKED || thread_state[THREADS - 1] == ASKED)

proctype collector()
{
    byte each;

    do
    :: atomic {
            for (each : 0 .. THREADS - 1) {
                thread_state[each] = thread_state[each] | ASKED
            };
            do
            :: ANY_IS_STOPPING -> world_wait(COLLECTOR)
            :: else -> break
            od;
            world_stopped = true
        };
        d_step {
            for (each : 0 .. THREADS - 1) {
                thread_state[each] = (waiting[each] -> 0 : thread_state[each] & ~ASKED);
                waiting[each] = false
            };
            world_stopped = false;
            broadcast()
        }
    :: break
    od
}

init
{
    byte each;

    atomic {
        for (each : 0 .. THREADS - 1) {
            run thread(each)
        };
        run collector()
    }
}
