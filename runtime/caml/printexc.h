/* The text of an exception. */
#ifndef CAML_PRINTEXC_H
#define CAML_PRINTEXC_H

#include "mlvalues.h"

/* The caller frees it with caml_stat_free. */
CAMLextern char *caml_format_exception(value exception);

#endif
