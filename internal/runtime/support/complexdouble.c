// Complex arithmetic on double.

#define REAL double
#define LETTER d
#define LARGEST __DBL_MAX__
#define SMALLEST __DBL_MIN__
#define EPSILON __DBL_EPSILON__

#include "complex.h"
