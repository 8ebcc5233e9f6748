// options: all extra missing-declarations switch-default switch-enum
struct point { int x, y; };
struct line { struct point from, to; };
enum colour { RED, GREEN };

struct point short_list = {1}; // warns: missing-field-initializers
struct point cleared = {0}, named = {.x = 1}, whole = {1, 2};
struct line flat = {1, 2, 3, 4}; // warns: missing-braces
struct line zero = {0}, nested = {{0}};
struct point twice = {.x = 1, .x = 2}; // warns: override-init
int table[] = {[0] = 1, [1] = 2};

const int qualified(void); // warns: ignored-qualifiers
const int *pointer(void);
int extern late; // warns: old-style-declaration
static const int spare = 1; // warns: unused-const-variable
static const int kept __attribute__((unused)) = 1;

static void promised(void); // warns: unused-function
void undeclared(void) {} // warns: missing-declarations
void declared(int, enum colour);
void declared(int set, enum colour c) { // warns: unused-but-set-parameter
	typedef int idle; // warns: unused-local-typedefs
	typedef int busy;
	set = (busy)1;
	switch (c) { case RED: case GREEN: break; } // warns: switch-default
	switch (c) { case RED: default: break; } // warns: switch-enum
	switch (c) { case RED: case GREEN: case 7: default: break; } // warns: switch
}
