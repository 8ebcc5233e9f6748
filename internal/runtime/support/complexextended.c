// Complex arithmetic on long double.

#define REAL long double
#define LETTER x
#define LARGEST __LDBL_MAX__
#define SMALLEST __LDBL_MIN__
#define EPSILON __LDBL_EPSILON__

#include "complex.h"
