/* Why the last call failed, and the strings and memory that the other files need. */
#include "../run.h"
#include "io.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local io_cause cause;
static _Thread_local int error_number;
/* "PATH: " or nothing. A path may hold zero bytes. */
static _Thread_local char *subject;
static _Thread_local size_t subject_length;

static bool fail_with(io_cause new_cause) {
  cause = new_cause;
  error_number = errno;
  subject_length = 0;
  return false;
}

bool mlc_io_fail(void) { return fail_with(CAUSE_ERROR); }

bool mlc_io_fail_transfer(void) {
  if (errno == EINTR) return fail_with(CAUSE_SIGNAL);
  return fail_with(errno == EAGAIN ? CAUSE_BLOCKED : CAUSE_ERROR);
}

bool mlc_io_must_yield(void) {
  if (!mlc_poll_requested) return false;
  errno = EINTR;
  return true;
}

bool mlc_io_fail_at_end(void) { return fail_with(CAUSE_END); }

bool mlc_io_fail_on(const mlc_string *path) {
  mlc_io_fail();
  size_t length = (size_t)mlc_length(path);
  subject_length = length + 2;
  subject = mlc_io_resize(subject, subject_length);
  memcpy(subject, path->data, length);
  memcpy(subject + length, ": ", 2);
  return false;
}

int64_t mlc_io_cause(void) { return cause; }

mlc_string *mlc_io_message(void) {
  const char *reason = strerror(error_number);
  mlc_string *message = mlc_string_create((int64_t)(subject_length + strlen(reason)));
  if (subject_length > 0) memcpy(message->data, subject, subject_length);
  memcpy(message->data + subject_length, reason, strlen(reason));
  return message;
}

bool mlc_io_is_path(const mlc_string *path) {
  errno = ENOENT;
  return strlen(c_string(path)) == (size_t)mlc_length(path);
}

void *mlc_io_resize(void *memory, size_t size) {
  void *resized = realloc(memory, size);
  if (!resized) mlc_exit_fatally("Out_of_memory");
  return resized;
}

mlc_string *mlc_io_string(const void *bytes, size_t length) {
  mlc_string *string = mlc_string_create((int64_t)length);
  if (length > 0) memcpy(string->data, bytes, length);
  return string;
}

mlc_string *mlc_io_from_c(const char *string) { return mlc_io_string(string, strlen(string)); }
