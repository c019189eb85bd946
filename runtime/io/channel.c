/* The table of channels: opening, closing, seeking, and flushing them all. */
#include "../run.h"
#include "io.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* ---- The table ----
   A handle is a serial number above a place in the table. A closed channel gives up its place,
   yet its handle never names a later channel. Several channels may share a descriptor. */

io_channel mlc_standard_channels[STANDARD_CHANNELS] = {
    {.handle = STANDARD_INPUT, .descriptor = STDIN_FILENO},
    {.handle = STANDARD_OUTPUT, .descriptor = STDOUT_FILENO, .is_output = true},
    {.handle = STANDARD_ERROR, .descriptor = STDERR_FILENO, .is_output = true},
};

void mlc_channel_start(void) {
  for (int descriptor = 0; descriptor < STANDARD_CHANNELS; descriptor++)
    mlc_standard_channels[descriptor].offset = lseek(descriptor, 0, SEEK_CUR);
}

/* Each has a block of its own, since a thread may be waiting on one when the table grows. */
io_channel **mlc_opened;
size_t mlc_opened_count;
static size_t opened_capacity;
/* The vacant places form a list through their offsets. */
static int64_t first_vacant = -1;

io_channel *(*mlc_channel_behind_alias)(int64_t handle);

io_channel *mlc_unlisted_channel(int64_t handle) {
  static io_channel closed = {.descriptor = -1};
  io_channel *aliased = mlc_channel_behind_alias ? mlc_channel_behind_alias(handle) : NULL;
  return aliased ? aliased : &closed;
}

static int64_t take_place(void) {
  int64_t place = first_vacant;
  if (place >= 0) {
    first_vacant = mlc_opened[place]->offset;
    return place;
  }
  if (mlc_opened_count == 1 << PLACE_BITS) mlc_exit_fatally("Out_of_memory");
  if (mlc_opened_count == opened_capacity) {
    opened_capacity = 2 * opened_capacity + 8;
    mlc_opened = mlc_io_resize(mlc_opened, opened_capacity * sizeof *mlc_opened);
  }
  mlc_opened[mlc_opened_count] = mlc_io_resize(NULL, sizeof(io_channel));
  return (int64_t)mlc_opened_count++;
}

/* A server closes one of the two channels on each socket, and just drops the other. So a channel
   gives back its empty buffer when a newer one has the same descriptor and direction. */
static void supersede(const io_channel *newer) {
  static int64_t *latest;
  static size_t latest_count;
  size_t index = 2 * (size_t)newer->descriptor + newer->is_output;
  if (index >= latest_count) {
    latest = mlc_io_resize(latest, (2 * index + 1) * sizeof *latest);
    while (latest_count <= 2 * index) latest[latest_count++] = 0;
  }
  io_channel *older = latest[index] ? find_channel(latest[index]) : NULL;
  latest[index] = newer->handle;
  if (!older || older->is_busy || older->start < older->end) return;
  free(older->buffer);
  older->buffer = NULL;
  older->start = older->end = older->capacity = 0;
}

int64_t mlc_channel_of_descriptor(int64_t descriptor, bool is_output) {
  static int64_t serial;
  int64_t place = take_place();
  *mlc_opened[place] = (io_channel){.handle = ++serial << PLACE_BITS | place,
                                    .descriptor = (int)descriptor,
                                    .offset = lseek((int)descriptor, 0, SEEK_CUR),
                                    .is_output = is_output};
  supersede(mlc_opened[place]);
  return mlc_opened[place]->handle;
}

int64_t mlc_channel_descriptor(int64_t handle) {
  int descriptor = find_channel(handle)->descriptor;
  errno = EBADF;
  if (descriptor < 0) mlc_io_fail();
  return descriptor;
}

/* The bits of `flags` are those of flag_bits in stdlib.ml. */
int64_t mlc_channel_open(const mlc_string *path, int64_t flags, int64_t permissions,
                         bool is_output) {
  static const int meanings[] = {
      O_RDONLY, O_WRONLY, O_APPEND | O_WRONLY, O_CREAT, O_TRUNC, O_EXCL, O_NONBLOCK};
  int mode = O_CLOEXEC;
  for (size_t bit = 0; bit < sizeof meanings / sizeof *meanings; bit++)
    if (flags >> bit & 1) mode |= meanings[bit];
  const char *name = c_string(path);
  int descriptor = mlc_io_is_path(path) ? BLOCKING(open(name, mode, (mode_t)permissions)) : -1;
  if (descriptor >= 0) return mlc_channel_of_descriptor(descriptor, is_output);
  mlc_io_fail_on(path);
  return -1;
}

/* Does not flush. */
bool mlc_channel_close(int64_t handle) {
  io_channel *channel = channel_of(handle);
  int descriptor = channel->descriptor;
  free(channel->buffer);
  *channel = (io_channel){.descriptor = -1};
  if (descriptor >= 0 && handle >= STANDARD_CHANNELS) {
    channel->offset = first_vacant;
    first_vacant = place_of(handle);
  }
  return descriptor < 0 || close(descriptor) == 0 || mlc_io_fail();
}

/* ---- Sharing between threads ---- */

io_channel *mlc_await_channel(int64_t handle) {
  while (mlc_threads && find_channel(handle)->is_busy) mlc_threads->await(find_channel(handle));
  return find_channel(handle);
}

ptrdiff_t mlc_channel_transfer(io_channel *channel, unsigned char *bytes, size_t count) {
  if (mlc_io_must_yield()) return -1;
  channel->is_busy = true;
  ssize_t done = BLOCKING(channel->is_output ? write(channel->descriptor, bytes, count)
                                             : read(channel->descriptor, bytes, count));
  channel->is_busy = false;
  if (mlc_threads) mlc_threads->wake_all(channel);
  return done;
}

/* ---- Positions ---- */

int64_t mlc_channel_position(int64_t handle) {
  io_channel *channel = channel_of(handle);
  int64_t buffered = (int64_t)(channel->end - channel->start);
  return channel->is_output ? channel->offset + buffered : channel->offset - buffered;
}

bool mlc_channel_seek(int64_t handle, int64_t position) {
  io_channel *channel = channel_of(handle);
  int64_t buffer_position = channel->offset - (int64_t)channel->end;
  if (channel->is_output) {
    if (!mlc_output_flush(handle)) return false;
  } else if (channel->descriptor >= 0 && buffer_position <= position &&
             position <= channel->offset) {
    channel->start = (size_t)(position - buffer_position);
    return true;
  }
  /* A device such as /dev/null reports no error, and stays where it is. */
  errno = ESPIPE;
  off_t reached = lseek(channel->descriptor, position, SEEK_SET);
  if (reached < 0 || reached != position) return mlc_io_fail();
  channel->offset = position;
  channel->start = channel->end = 0;
  return true;
}

int64_t mlc_channel_length(int64_t handle) {
  int descriptor = channel_of(handle)->descriptor;
  off_t here = lseek(descriptor, 0, SEEK_CUR);
  off_t end = here < 0 ? -1 : lseek(descriptor, 0, SEEK_END);
  if (end >= 0 && lseek(descriptor, here, SEEK_SET) >= 0) {
    /* A directory may claim a length that is no int. */
    if (end <= INT64_MAX / 2) return end;
    errno = EOVERFLOW;
  }
  mlc_io_fail();
  return -1;
}

bool mlc_channel_is_terminal(int64_t handle) { return isatty(channel_of(handle)->descriptor); }

/* ---- Flushing everything ---- */

static bool flush_or_give_up(int64_t handle) {
  return mlc_output_flush(handle) || mlc_io_cause() == CAUSE_ERROR;
}

/* The newest channel before `handle` that has output waiting, or else 0. */
static int64_t next_to_flush(int64_t handle) {
  int64_t newest = 0;
  for (size_t index = 0; index < mlc_opened_count; index++) {
    const io_channel *channel = mlc_opened[index];
    bool is_waiting = channel->is_output && channel->end > 0;
    if (is_waiting && newest < channel->handle && channel->handle < handle) newest = channel->handle;
  }
  return newest;
}

bool mlc_channel_flush_all(void) {
  for (int64_t handle = INT64_MAX; (handle = next_to_flush(handle));)
    if (!flush_or_give_up(handle)) return false;
  return flush_or_give_up(STANDARD_ERROR) && flush_or_give_up(STANDARD_OUTPUT);
}
