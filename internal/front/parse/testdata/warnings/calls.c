// options: all extra format-nonliteral
typedef unsigned long size_t;
void *memset(void *, int, size_t), free(void *);
size_t strlen(const char *);
int abs(int), printf(const char *, ...);

size_t sizes(int *p, int array[4]) {
	int local[4];
	memset(p, 0, sizeof p); // warns: sizeof-pointer-memaccess
	memset(p, 0, sizeof *p);
	memset(local, 0, sizeof local);
	memset(p, sizeof *p, 0); // warns: memset-transposed-args
	size_t n = sizeof array; // warns: sizeof-array-argument
	n += sizeof p / sizeof *p; // warns: sizeof-pointer-div
	return n + sizeof local / sizeof *local + sizeof *array;
}

void arguments(char *s, long l, short small) {
	char buffer[4];
	free(buffer); // warns: free-nonheap-object
	l += strlen(0); // warns: nonnull
	l += abs(l); // warns: absolute-value
	l += abs(small);
	printf("%y", l); // warns: format
	printf("%m %ld", l, l); // warns: format-extra-args
	printf(""); // warns: format-zero-length
	printf(s, l); // warns: format-nonliteral
	free(s);
}
