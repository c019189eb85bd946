/* Ends a program that raised an exception which nothing catches. */
#include "gc/heap.h"
#include "io/io.h"
#include "run.h"
#include <stdio.h>

enum { UNCAUGHT_STATUS = 2 };

mlc_object *mlc_uncaught_exception;

static const char *uncaught_position;
static _Thread_local const char *noted_position;
static _Thread_local exception_notes notes;

exception_notes *mlc_exception_notes(void) { return &notes; }

void mlc_note_position(mlc_object *exception, const char *position) {
  notes.noted = exception;
  noted_position = position;
}

static void call_uncaught(void) {
  mlc_collect_without_stack();
  mlc_object *exception = mlc_uncaught_exception;
  leave_runtime();
  mlc_running_program->uncaught(exception);
  mlc_exit(UNCAUGHT_STATUS);
}

void mlc_raise_uncaught(mlc_object *exception, const char *position) {
  if (mlc_threads) exception = (mlc_object *)mlc_threads->come_back((word)exception, NULL);
  /* Reporting a lack of stack or memory needs some of each, and may fail in the same way. No other
     exception goes uncaught in another thread. */
  if (exception == mlc_uncaught_exception || (mlc_threads && !mlc_threads->is_main_thread())) {
    if (exception == mlc_running_program->stack_overflow) mlc_exit_fatally("Stack_overflow");
    if (exception == mlc_running_program->out_of_memory) mlc_exit_fatally("Out_of_memory");
  }
  bool is_noted = exception == notes.noted;
  uncaught_position = !position && is_noted ? noted_position : position;
  mlc_uncaught_exception = exception;
  mlc_trace_uncaught(exception);
  mlc_restart(call_uncaught);
}

void mlc_raise_out_of_memory(void) { mlc_raise_uncaught(mlc_running_program->out_of_memory, NULL); }

static _Noreturn void report(const char *exception_text, const char *position) {
  fprintf(stderr, "Fatal error: exception %s\n", exception_text);
  if (!mlc_trace_print_final(stderr) && position) fprintf(stderr, "Raised at %s\n", position);
  mlc_exit(UNCAUGHT_STATUS);
}

void mlc_exit_uncaught(const mlc_string *text) {
  report((const char *)text->data, uncaught_position);
}

void mlc_exit_fatally(const char *exception_text) {
  /* No handler can run any more, and no other thread may have the lock. */
  mlc_threads = NULL;
  do mlc_poll_requested = false;
  while (!mlc_channel_flush_all() && mlc_io_cause() == CAUSE_SIGNAL);
  report(exception_text, NULL);
}
