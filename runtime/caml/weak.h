/* Weak arrays and ephemerons, which only ML code can make or change. */
#ifndef CAML_WEAK_H
#define CAML_WEAK_H

#include "memory.h"

/* What a key or the data holds when it is not set. */
CAMLextern value caml_ephe_none;

#endif
