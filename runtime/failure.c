/* Ends a program that raised an exception which nothing catches. */
#include "gc/heap.h"
#include "io/io.h"
#include "run.h"
#include <stdio.h>

enum { UNCAUGHT_STATUS = 2 };

mlc_object *mlc_uncaught_exception, *mlc_noted_exception;

static const char *noted_position, *uncaught_position;

void mlc_note_position(mlc_object *exception, const char *position) {
  mlc_noted_exception = exception;
  noted_position = position;
}

static void call_uncaught(void) {
  mlc_collect_without_stack();
  mlc_running_program->uncaught(mlc_uncaught_exception);
  mlc_exit(UNCAUGHT_STATUS);
}

void mlc_raise_uncaught(mlc_object *exception, const char *position) {
  /* Reporting a lack of stack or memory needs some of each, and may fail in the same way. */
  if (exception == mlc_uncaught_exception) {
    if (exception == mlc_running_program->stack_overflow) mlc_exit_fatally("Stack_overflow");
    if (exception == mlc_running_program->out_of_memory) mlc_exit_fatally("Out_of_memory");
  }
  bool is_noted = exception == mlc_noted_exception;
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
  /* No handler can run any more. */
  do mlc_poll_requested = false;
  while (!mlc_channel_flush_all() && mlc_io_cause() == CAUSE_SIGNAL);
  report(exception_text, NULL);
}
