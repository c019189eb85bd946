/* Stubs include this for caml_compare_unordered. */
#ifndef CAML_COMPARE_H
#define CAML_COMPARE_H

#include "custom.h"

#endif
