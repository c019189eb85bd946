/* Channels for stubs. The library does the work, since it knows how to go on after a signal.

   A channel is an int, but a stub that was compiled with OCaml's headers takes it for a custom
   block, and loads a pointer from 8 bytes past it. So a parameter that is declared as a channel is
   passed as an alias: an odd address, 8 bytes before such a pointer. To the collector and to the
   library that is just another int, which leads to the same channel. */
#include "../caml/io.h"
#include "../caml/sys.h"
#include "../io/io.h"
#include "stubs.h"
#include <errno.h>

typedef struct view {
  struct channel seen;
  int64_t handle;
  struct view *next;
  /* From its second byte, the address of `seen`. */
  char pointer[1 + sizeof(void *)];
} view;

/* That of a closed channel leaves the list, but is not freed, so no alias is ever used twice. */
static view *views;

static value alias_of(const view *own) { return (value)(own->pointer + 1) - sizeof(value); }

static io_channel *behind_alias(int64_t handle) {
  for (const view *own = views; own; own = own->next)
    if (alias_of(own) == Val_long(handle)) return channel_of(own->handle);
  return NULL;
}

static view *refreshed(view *own) {
  const io_channel *channel = channel_of(own->handle);
  own->seen = (struct channel){channel->descriptor, channel->offset};
  return own;
}

static view *view_of(value channel) {
  for (view **link = &views; *link;) {
    view *own = refreshed(*link);
    if (own->handle == Long_val(channel) || alias_of(own) == channel) return own;
    if (own->seen.fd < 0)
      *link = own->next;
    else
      link = &own->next;
  }
  view *own = mlc_io_resize(NULL, sizeof *own);
  *own = (view){.handle = Long_val(channel), .next = views};
  memcpy(own->pointer + 1, &own, sizeof own);
  mlc_channel_behind_alias = behind_alias;
  return views = refreshed(own);
}

value mlc_value_channel_alias(value channel) { return alias_of(view_of(channel)); }

struct channel *mlc_channel_in_value(value channel) { return &view_of(channel)->seen; }

value caml_channel_descriptor(value channel) {
  if (Channel(channel)->fd >= 0) return Val_int(Channel(channel)->fd);
  errno = EBADF;
  caml_sys_error(NO_ARG);
}

/* Each of the calls below is whole by itself. */
void caml_channel_lock(struct channel *channel) { (void)channel; }
void caml_channel_unlock(struct channel *channel) { (void)channel; }

static value call_library(const char *name, struct channel *channel, value argument) {
  view *own = (view *)channel;
  value result = caml_callback2(*mlc_library_root(name), Val_long(own->handle), argument);
  refreshed(own);
  return result;
}

void caml_flush(struct channel *channel) { call_library("Mlc_stubs.flush", channel, Val_unit); }

void caml_really_putblock(struct channel *channel, const char *bytes, intnat length) {
  /* The bytes may lie in the heap, where an allocation could move them. */
  char *copy = memcpy(caml_stat_alloc(length + 1), bytes, length);
  value text = caml_alloc_initialized_string(length, copy);
  free(copy);
  call_library("Mlc_stubs.write", channel, text);
}

int caml_putblock(struct channel *channel, const char *bytes, intnat length) {
  if (length > CHANNEL_BUFFER_SIZE) length = CHANNEL_BUFFER_SIZE;
  caml_really_putblock(channel, bytes, length);
  return length;
}

void caml_putch(struct channel *channel, int byte) {
  caml_really_putblock(channel, &(char){byte}, 1);
}

int caml_getblock(struct channel *channel, char *bytes, intnat length) {
  if (length > CHANNEL_BUFFER_SIZE) length = CHANNEL_BUFFER_SIZE;
  value text = call_library("Mlc_stubs.read", channel, Val_long(length));
  memcpy(bytes, String_val(text), caml_string_length(text));
  return caml_string_length(text);
}

intnat caml_really_getblock(struct channel *channel, char *bytes, intnat length) {
  intnat done = 0;
  while (done < length) {
    int count = caml_getblock(channel, bytes + done, length - done);
    if (count == 0) break;
    done += count;
  }
  return done;
}

unsigned char caml_getch(struct channel *channel) {
  char byte;
  if (caml_getblock(channel, &byte, 1) == 0) caml_raise_end_of_file();
  return byte;
}
