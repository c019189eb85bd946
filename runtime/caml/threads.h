/* Other names for the ends of a blocking section, and threads that C starts. */
#ifndef CAML_THREADS_H
#define CAML_THREADS_H

#include "signals.h"

#define caml_release_runtime_system caml_enter_blocking_section
#define caml_acquire_runtime_system caml_leave_blocking_section

/* Each gives 0 if it fails. The first does in a program that starts no thread or domain itself. */
CAMLextern int caml_c_thread_register(void);
CAMLextern int caml_c_thread_unregister(void);

#endif
