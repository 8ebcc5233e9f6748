// Cleanups run when pthread_exit or cancellation unwinds through them.
// flags: -fexceptions -pthread

#include <pthread.h>
#include <unistd.h>

#include "check.h"

#define NOTED __attribute__((cleanup(note))) int

static long trail;
static void note(int *digit) { trail = trail * 10 + *digit; }
static void note_handler(void *digit) { note(digit); }

static void leave(int how) {
	NOTED inner = 1;
	inner++;
	if (how == 1)
		pthread_exit(0);
	if (how == 2) {
		pthread_cancel(pthread_self());
		pause();
	}
}

static void *thread(void *how) {
	int digit = 4;
	NOTED outer = 5;
	char room[HIDE(9)];
	{
		NOTED gone = 1;
	}
	pthread_cleanup_push(note_handler, &digit);
	for (int i = 0; i < 2; i++) {
		NOTED each = room[0] = 3;
		leave(i * (long)how);
	}
	pthread_cleanup_pop(0);
	NOTED late = 6;
	return 0;
}

static long run(long how) {
	pthread_t t;
	trail = 0;
	CHECK(pthread_create(&t, 0, thread, (void *)how) == 0 && pthread_join(t, 0) == 0);
	return trail;
}

int main(void) {
	CHECK(run(0) == 1232365);
	CHECK(run(1) == 1232345);
	CHECK(run(2) == 1232345);
}
