/* The table of channels: opening, closing and seeking, and the cause of the last failure. */
#include "io.h"
#include "run.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* ---- Failures ---- */

/* Empty if the last failure was the end of input. */
static char failure[2 * PATH_MAX];

bool mlc_io_fail(void) {
  snprintf(failure, sizeof failure, "%s", strerror(errno));
  return false;
}

bool mlc_io_fail_on(const mlc_string *path) {
  snprintf(failure, sizeof failure, "%.*s: %s", PATH_MAX, (const char *)path->data,
           strerror(errno));
  return false;
}

bool mlc_io_fail_at_end(void) {
  failure[0] = 0;
  return false;
}

bool mlc_io_at_end(void) { return failure[0] == 0; }

mlc_string *mlc_io_message(void) { return mlc_io_string(failure, strlen(failure)); }

bool mlc_io_is_path(const mlc_string *path) {
  errno = ENOENT;
  return strlen((const char *)path->data) == (size_t)mlc_length(path);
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

/* ---- The table ----
   A handle is a serial number above a descriptor, which indexes the table. A closed channel
   therefore takes no memory, and its handle never names a later channel. */

enum { DESCRIPTOR_BITS = 24 };

io_channel mlc_standard_channels[STANDARD_CHANNELS] = {
    {.descriptor = STDIN_FILENO},
    {.descriptor = STDOUT_FILENO, .is_output = true},
    {.descriptor = STDERR_FILENO, .is_output = true},
};

static io_channel *opened;
static size_t opened_count;

io_channel *mlc_opened_channel(int64_t handle) {
  static io_channel closed = {.descriptor = -1};
  io_channel *channel = &opened[handle & ((1 << DESCRIPTOR_BITS) - 1)];
  return channel->handle == handle ? channel : &closed;
}

static int64_t add_channel(int descriptor, bool is_output) {
  static int64_t serial;
  if ((size_t)descriptor >= opened_count) {
    size_t count = 2 * (size_t)descriptor + 1;
    opened = mlc_io_resize(opened, count * sizeof *opened);
    while (opened_count < count) opened[opened_count++] = (io_channel){.descriptor = -1};
  }
  int64_t handle = ++serial << DESCRIPTOR_BITS | descriptor;
  opened[descriptor] =
      (io_channel){.handle = handle, .descriptor = descriptor, .is_output = is_output};
  return handle;
}

/* The bits of `flags` are those of flag_bits in stdlib.ml. */
int64_t mlc_channel_open(const mlc_string *path, int64_t flags, int64_t permissions,
                         bool is_output) {
  static const int meanings[] = {
      O_RDONLY, O_WRONLY, O_APPEND | O_WRONLY, O_CREAT, O_TRUNC, O_EXCL, O_NONBLOCK};
  int mode = O_CLOEXEC;
  for (size_t bit = 0; bit < sizeof meanings / sizeof *meanings; bit++)
    if (flags >> bit & 1) mode |= meanings[bit];
  int descriptor =
      mlc_io_is_path(path) ? open((const char *)path->data, mode, (mode_t)permissions) : -1;
  if (descriptor >= 0) return add_channel(descriptor, is_output);
  mlc_io_fail_on(path);
  return -1;
}

/* Does not flush. */
bool mlc_channel_close(int64_t handle) {
  io_channel *channel = channel_of(handle);
  int descriptor = channel->descriptor;
  free(channel->buffer);
  *channel = (io_channel){.descriptor = -1};
  return descriptor < 0 || close(descriptor) == 0 || mlc_io_fail();
}

/* ---- Positions ---- */

int64_t mlc_channel_position(int64_t handle) {
  io_channel *channel = channel_of(handle);
  int64_t buffered = (int64_t)(channel->end - channel->start);
  return channel->is_output ? channel->offset + buffered : channel->offset - buffered;
}

bool mlc_channel_seek(int64_t handle, int64_t position) {
  io_channel *channel = channel_of(handle);
  if (channel->is_output && !mlc_output_flush(handle)) return false;
  if (lseek(channel->descriptor, position, SEEK_SET) < 0) return mlc_io_fail();
  channel->offset = position;
  channel->start = channel->end = 0;
  return true;
}

int64_t mlc_channel_length(int64_t handle) {
  int descriptor = channel_of(handle)->descriptor;
  off_t here = lseek(descriptor, 0, SEEK_CUR);
  off_t end = here < 0 ? -1 : lseek(descriptor, 0, SEEK_END);
  if (end >= 0 && lseek(descriptor, here, SEEK_SET) >= 0) return end;
  mlc_io_fail();
  return -1;
}

bool mlc_channel_is_terminal(int64_t handle) { return isatty(channel_of(handle)->descriptor); }

/* ---- Flushing everything ---- */

static bool drain_each(io_channel *channels, size_t count) {
  bool succeeded = true;
  for (size_t index = 0; index < count; index++)
    if (channels[index].is_output) succeeded &= mlc_output_drain(&channels[index]);
  return succeeded;
}

bool mlc_channel_drain_all(void) {
  bool succeeded = drain_each(opened, opened_count);
  succeeded &= drain_each(&mlc_standard_channels[STANDARD_ERROR], 1);
  return drain_each(&mlc_standard_channels[STANDARD_OUTPUT], 1) && succeeded;
}

static bool drain_all_or_report(void) {
  static bool has_reported;
  if (mlc_channel_drain_all()) return true;
  if (!has_reported) dprintf(STDERR_FILENO, "Fatal error: exception Sys_error(\"%s\")\n", failure);
  has_reported = true;
  return false;
}

void mlc_flush_all(void) { drain_all_or_report(); }

/* The last flush of a run: nothing could handle an exception, so a failure ends the program. */
void mlc_channel_finish(void) {
  if (!drain_all_or_report()) mlc_exit(2);
}
