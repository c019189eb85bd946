/* The functions of caml/, which stubs call. docs/runtime.md says how a stub is entered and left. */
#ifndef MLC_STUBS_H
#define MLC_STUBS_H

#include "../caml/alloc.h"
#include "../caml/callback.h"
#include "../caml/fail.h"
#include "../gc/c_roots.h"
#include "../run.h"
#include <string.h>

const value *mlc_library_root(const char *name);

/* What stdlib/mlc_stubs.ml has registered under this name. It is looked up once. */
#define LIBRARY_VALUE(name)                                                                        \
  ({                                                                                               \
    static const value *root;                                                                      \
    *(root ? root : (root = mlc_library_root(name)));                                              \
  })

/* Where a registered exception is kept that has this constructor, or NULL. */
const value *mlc_sample_exception(value constructor);

#endif
