// options: all extra
#define TWICE use(1); use(2)
#define SAFELY do { TWICE; } while (0)
void use(int);

void indentation(int c) {
	if (c) // warns: misleading-indentation
		use(1);
		use(2);
	while (c--) use(1); use(2); // warns: misleading-indentation
	if (c)
		use(1);
	use(2);
#if 1
	if (c)
#endif
		use(1);
		use(2);
	if (c)
	use(1);
	use(2);
}

void bodies(int c) {
	if (c) TWICE; // warns: multistatement-macros
	if (c) SAFELY;
	if (c) if (c > 1) use(1); else use(2); // warns: dangling-else
	if (c) { if (c > 1) use(1); else use(2); }
	if (c) use(1); else; // warns: empty-body
}
