/* What the files behind the Unix module share. Only a program that calls one of them links it.

   No function here raises or leaves anything for a later call to fetch, since a signal's handler
   could run in between. One that has a single result returns it, or else minus errno. One that has
   several returns them in a reply.

   A constructor with no argument arrives as its position in its type, and a list of them as a set
   of bits. So each table here lists its constants in the order of an ML type. */
#ifndef MLC_UNIX_H
#define MLC_UNIX_H

#define _GNU_SOURCE
#include "../clock.h"
#include "../io/io.h"
#include "../run.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#define COUNT(table) ((int)(sizeof(table) / sizeof *(table)))

static inline int64_t int_at(const mlc_array *ints, int64_t index) {
  return ((const int64_t *)ints->items)[index] >> 1;
}

/* Between the system's codes and the positions of Unix.error's constructors. */
int64_t mlc_unix_error_position(int64_t code);
int64_t mlc_unix_error_code(int64_t position);

static inline int64_t or_error(int64_t result) { return result < 0 ? -errno : result; }

/* The union of the table's entries whose bits are set. */
static inline int flags_of(int64_t bits, const int *table) {
  int flags = 0;
  for (int index = 0; bits >> index; index++)
    if (bits >> index & 1) flags |= table[index];
  return flags;
}

/* Where a constant is in a table, or -1. */
static inline int position_in(const int *table, int count, int constant) {
  for (int index = 0; index < count; index++)
    if (table[index] == constant) return index;
  return -1;
}

/* Returns a new descriptor, or -1, as it was given. */
static inline int closing_on_exec(int descriptor, bool is_wanted) {
  if (descriptor >= 0 && is_wanted) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  return descriptor;
}

/* Rounds towards zero. */
static inline struct timeval timeval_of(double seconds) {
  time_t whole = (time_t)seconds;
  return (struct timeval){whole, (suseconds_t)((seconds - (double)whole) * 1e6)};
}

/* ---- Replies (reply.c) ---- */

/* Each adds an item. A NULL string counts as an empty one, and NULL ends a list. */
void mlc_reply_number(int64_t number);
void mlc_reply_float(double number);
void mlc_reply_bytes(const void *bytes, size_t length);
void mlc_reply_string(const char *string);
void mlc_reply_strings(char *const *list);

/* A whole reply at once, with room after it for some text. */
static inline mlc_string *mlc_reply_of(const int64_t *items, int64_t count, size_t text_bytes) {
  mlc_string *reply = mlc_string_create((1 + count) * sizeof *items + text_bytes);
  memcpy(reply->data, &count, sizeof count);
  if (count > 0) memcpy(reply->data + sizeof count, items, count * sizeof *items);
  return reply;
}

/* The items that have been added. */
mlc_string *mlc_reply(void);
/* A reply with no items, which holds errno. */
mlc_string *mlc_reply_failure(void);
/* A reply of one string, or a failure if that is NULL. */
mlc_string *mlc_reply_with(const char *string);

/* ---- Addresses (addresses.c) ---- */

typedef struct {
  struct sockaddr_storage storage;
  socklen_t length;
} unix_address;

static inline struct sockaddr *generic(unix_address *address) {
  return (struct sockaddr *)&address->storage;
}

static inline int family_of(const mlc_string *host) {
  return mlc_length(host) == 16 ? AF_INET6 : AF_INET;
}

/* An address travels as a string and a number: a host's 4 or 16 bytes and a port, or a path and
   NO_PORT. The library knows these two numbers. */
enum { NO_PORT = -1, UNKNOWN_FAMILY = -2 };
unix_address mlc_unix_address(const mlc_string *place, int64_t port);
void mlc_reply_address(const struct sockaddr *address, socklen_t length);

/* Of the path in a local socket's address. */
size_t mlc_unix_path_length(const char *path, socklen_t address_length);

extern const int caml_unix_socket_domain_table[3], caml_unix_socket_type_table[4];

#endif
