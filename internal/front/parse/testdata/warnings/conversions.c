// options: conversion cast-qual extra
enum colour { RED, GREEN };
enum size { SMALL, LARGE };
struct flags { unsigned few : 3; };
char c; short s; int i; unsigned u; long l; float f; double d; enum colour colour; struct flags flags;

void numbers(void) {
	i = l; // warns: conversion
	i = l & 0xff, i = (int)l, l = i, c = flags.few, s = c + c;
	f = i; // warns: conversion
	f = s, d = i, d = f, f = 0.5;
	i = d; // warns: float-conversion
	f = d; // warns: float-conversion
	u = i; // warns: sign-conversion
	u = -1; // warns: sign-conversion
	u = u + i; // warns: sign-conversion
	u = 1, l = u, u = i > 0, u = colour;
	colour = SMALL; // warns: enum-conversion
	colour = GREEN, colour = (enum colour)SMALL;
}

char *writable(const char *p) { return (char *)p; } // warns: cast-qual
const void *readable(const char *p) { return (const void *)p; }
int (*two)(int, int);
void functions(int (*one)(int)) {
	two = (int (*)(int, int))one; // warns: cast-function-type
	two = (int (*)(int, int))(void (*)(void))one;
}
