/* Stubs include this for Windows' sake. What they use of it elsewhere is in misc.h. */
#ifndef CAML_OSDEPS_H
#define CAML_OSDEPS_H

#include "memory.h"

#endif
