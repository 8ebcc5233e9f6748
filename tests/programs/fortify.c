// Fortified headers pass what fits, and stop what does not.
// flags: -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2
#include "check.h"
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void stopped(int signal) { _exit(0); }

int main(void) {
	char text[16];
	CHECK(snprintf(text, sizeof text, "%d %.1f %s", 1, 2.5, "x") == 7 && strcmp(text, "1 2.5 x") == 0);
	memcpy(text, "abcdefgh", HIDE(3));
	strcpy(text + 3, "!");
	CHECK(strcmp(text, "abc!") == 0);
	int null = open("/dev/null", O_RDWR);
	CHECK(null >= 0 && read(null, text, HIDE(4)) == 0);
#ifdef __OPTIMIZE__
	dup2(null, STDERR_FILENO);
	signal(SIGABRT, stopped);
	memset(text + 8, 0, HIDE(9));
	CHECK(!"the overflow was stopped");
#endif
}
