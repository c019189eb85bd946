/* Collections that C asks for. */
#ifndef CAML_MINOR_GC_H
#define CAML_MINOR_GC_H

#include "mlvalues.h"

CAMLextern void caml_minor_collection(void);

#endif
