// -ftree-parallelize-loops: runs the shares of a loop on threads.
//
// The threads live only as long as the loop. That costs some tens of
// microseconds, which the compiler allows for, and leaves nothing behind for
// fork, dlclose or pthread_exit to trip over. They also inherit the caller's
// floating-point environment.

typedef unsigned long thread;
typedef unsigned long long count;
typedef struct { unsigned long bits[16]; } signal_set;

int pthread_create(thread *id, const void *attributes, void *(*start)(void *), void *argument);
int pthread_join(thread id, void **result);
int pthread_setcancelstate(int state, int *old);
int pthread_sigmask(int how, const signal_set *set, signal_set *old);
int sigfillset(signal_set *set);
int sigdelset(signal_set *set, int signal);
int *__errno_location(void);

enum { MOST_SHARES = 64, CANCEL_DISABLE = 1, SET_MASK = 2, ILLEGAL = 4, BUS = 7, ARITHMETIC = 8, SEGMENT = 11 };

typedef void outlined(void *context, count first, count end, count share);

struct share {
    outlined *loop;
    void *context;
    count first, end, number;
    thread id;
    int has_thread;
};

static void *run(void *argument) {
    struct share *s = argument;
    s->loop(s->context, s->first, s->end, s->number);
    return 0;
}

// The program's handlers expect its own threads, except for faults.
static void start_threads(struct share *shares, count n) {
    signal_set blocked, old;
    sigfillset(&blocked);
    sigdelset(&blocked, ILLEGAL);
    sigdelset(&blocked, BUS);
    sigdelset(&blocked, ARITHMETIC);
    sigdelset(&blocked, SEGMENT);
    pthread_sigmask(SET_MASK, &blocked, &old);
    for (count i = 0; i < n; i++)
        shares[i].has_thread = shares[i].first < shares[i].end && pthread_create(&shares[i].id, 0, run, &shares[i]) == 0;
    pthread_sigmask(SET_MASK, &old, 0);
}

// Every share runs, on the caller's thread if need be, so totals do not depend on how many threads there were.
void __lucc_parallel(outlined *loop, void *context, count trips, count n) {
    struct share shares[MOST_SHARES];
    count first = 0;
    for (count i = 0; i < n; i++) {
        count end = first + trips / n + (i < trips % n);
        shares[i] = (struct share){loop, context, first, end, i};
        first = end;
    }
    int error = *__errno_location(), cancellation;
    pthread_setcancelstate(CANCEL_DISABLE, &cancellation);
    start_threads(shares + 1, n - 1);
    *__errno_location() = error;
    for (count i = 0; i < n; i++) {
        if (shares[i].has_thread)
            pthread_join(shares[i].id, 0);
        else
            run(&shares[i]);
    }
    pthread_setcancelstate(cancellation, 0);
}
