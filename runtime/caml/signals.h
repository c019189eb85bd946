/* Blocking sections, and the work that waits for ML code to poll. */
#ifndef CAML_SIGNALS_H
#define CAML_SIGNALS_H

#include "mlvalues.h"

/* Between the two, C must not touch the heap. The first may run signal handlers, and raise. */
CAMLextern void caml_enter_blocking_section(void);
CAMLextern void caml_leave_blocking_section(void);
CAMLextern void caml_enter_blocking_section_no_pending(void);

/* Signal handlers and finalisers. */
CAMLextern int caml_check_pending_actions(void);
CAMLextern void caml_process_pending_actions(void);
CAMLextern caml_result caml_process_pending_actions_res(void);
CAMLextern value caml_process_pending_actions_exn(void);

/* From OCaml's numbers for signals to the system's, and back. */
CAMLextern int caml_convert_signal_number(int number);
CAMLextern int caml_rev_convert_signal_number(int number);

#endif
