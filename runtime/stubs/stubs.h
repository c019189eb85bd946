/* The functions of caml/, which stubs call. docs/runtime.md says how a stub is entered and left. */
#ifndef MLC_STUBS_H
#define MLC_STUBS_H

#include "../caml/alloc.h"
#include "../caml/callback.h"
#include "../caml/fail.h"
#include "../gc/c_roots.h"
#include "../run.h"
#include <string.h>

/* What stdlib/mlc_stubs.ml has registered under this name. */
value mlc_library_value(const char *name);

/* A registered exception that has this constructor, or 0. */
value mlc_sample_exception(value constructor);

#endif
