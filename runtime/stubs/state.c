/* Caml_state, blocking sections, and the rest of what a stub may ask of the running program. */
#include "../caml/minor_gc.h"
#include "../caml/printexc.h"
#include "../gc/heap.h"
#include "stubs.h"

__thread caml_domain_state *caml_state = &mlc_c_state.ocaml;

/* The JIT links stubs to the variable by this distance, which is the same in every thread. */
intptr_t mlc_caml_state_offset(void) {
  return (char *)&caml_state - (char *)__builtin_thread_pointer();
}

caml_domain_state *caml_get_domain_state(void) { return caml_state; }

void caml_bad_caml_state(void) { caml_fatal_error("no domain lock held"); }

void caml_fatal_error(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("Fatal error: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  abort();
}

/* ---- Signal handlers and finalisers ---- */

int caml_check_pending_actions(void) { return mlc_poll_requested; }

value caml_process_pending_actions_exn(void) {
  if (!mlc_poll_requested) return Val_unit;
  return caml_callback_exn(LIBRARY_VALUE("Mlc_stubs.poll"), Val_unit);
}

caml_result caml_process_pending_actions_res(void) {
  value result = caml_process_pending_actions_exn();
  return Is_exception_result(result) ? Result_exception(Extract_exception(result)) : Result_unit;
}

void caml_process_pending_actions(void) {
  caml_get_value_or_raise(caml_process_pending_actions_res());
}

/* Stubs test Caml_state_opt to learn whether they are in one. */
void caml_enter_blocking_section_no_pending(void) {
  caml_state = NULL;
  begin_blocking();
}

void caml_leave_blocking_section(void) {
  end_blocking();
  caml_state = &mlc_c_state.ocaml;
}

void caml_enter_blocking_section(void) {
  caml_process_pending_actions();
  caml_enter_blocking_section_no_pending();
}

int caml_convert_signal_number(int number) { return mlc_signal_to_system(number); }

int caml_rev_convert_signal_number(int number) { return mlc_signal_from_system(number); }

/* ---- Others ---- */

void caml_minor_collection(void) { mlc_collect(COLLECT_MINOR); }

char *caml_format_exception(value exception) {
  value text = caml_callback(LIBRARY_VALUE("Mlc_stubs.describe"), exception);
  return caml_stat_strdup(String_val(text));
}
