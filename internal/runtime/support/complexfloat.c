// Complex arithmetic on float.

#define REAL float
#define LETTER s
#define WIDE double

#include "complex.h"
