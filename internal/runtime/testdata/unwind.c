#include <execinfo.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static sem_t started;

static void say(void *text) { puts(text); }
static void release(long *value) { printf("released %ld\n", *value); }

// Its frame is realigned and of variable size, which takes expressions to describe.
__attribute__((noipa)) static void descend(long depth, void (*leave)(void)) {
    __attribute__((cleanup(release))) long held = depth * 11;
    _Alignas(64) volatile char aligned[64];
    volatile char varying[depth + 1];
    aligned[0] = varying[0] = 0;
    if (depth > 0)
        descend(depth - 1, leave);
    else
        leave();
}

static void leave_by_exit(void) { pthread_exit("exited"); }

static void wait_in_call(void) {
    sem_post(&started);
    pause();
}

static void *run(void *leave) {
    pthread_cleanup_push(say, "cleanup handler");
    descend(2, leave);
    pthread_cleanup_pop(0);
    return 0;
}

static void trace(int signal) {
    void *frames[64];
    printf("%d frames\n", backtrace(frames, 64));
}

static void trace_here(void) { trace(0); }
static void trace_in_handler(void) { raise(SIGUSR1); }

int main(void) {
    pthread_t thread;
    void *result;
    pthread_create(&thread, 0, run, leave_by_exit);
    pthread_join(thread, &result);
    puts(result);

    sem_init(&started, 0, 0);
    pthread_create(&thread, 0, run, wait_in_call);
    sem_wait(&started);
    usleep(10000); // so that the request most likely arrives as a signal
    pthread_cancel(thread);
    pthread_join(thread, &result);
    puts(result == PTHREAD_CANCELED ? "cancelled" : "not cancelled");

    signal(SIGUSR1, trace);
    descend(3, trace_here);
    descend(1, trace_in_handler);
}
