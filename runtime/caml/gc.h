/* Headers for blocks that C lays out in its own memory. */
#ifndef CAML_GC_H
#define CAML_GC_H

#include "mlvalues.h"

#define Make_header(words, tag, colour) Caml_out_of_heap_header(words, tag)

#endif
