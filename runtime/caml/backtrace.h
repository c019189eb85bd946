/* Names by which stubs reach for the last backtrace. To them there never is one. */
#ifndef CAML_BACKTRACE_H
#define CAML_BACKTRACE_H

#include "mlvalues.h"

#define caml_backtrace_active (Caml_state->backtrace_active)
#define caml_backtrace_last_exn (Caml_state->backtrace_last_exn)
#define caml_backtrace_pos (Caml_state->backtrace_pos)

#endif
