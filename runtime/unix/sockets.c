/* Sockets: making and connecting them, their messages, and their options. */
#include "unix.h"
#include <netinet/in.h>
#include <netinet/tcp.h>

#define ROOM_FOR_ADDRESS {.length = sizeof(struct sockaddr_storage)}

int64_t mlc_unix_socket(int64_t domain, int64_t type, int64_t protocol, bool closes_on_exec) {
  int created =
      socket(caml_unix_socket_domain_table[domain], caml_unix_socket_type_table[type], protocol);
  return or_error(closing_on_exec(created, closes_on_exec));
}

mlc_string *mlc_unix_socketpair(int64_t domain, int64_t type, int64_t protocol,
                                bool closes_on_exec) {
  int ends[2];
  if (socketpair(caml_unix_socket_domain_table[domain], caml_unix_socket_type_table[type], protocol,
                 ends) < 0)
    return mlc_reply_failure();
  for (int end = 0; end < 2; end++) mlc_reply_number(closing_on_exec(ends[end], closes_on_exec));
  return mlc_reply();
}

/* ---- Connections ---- */

static mlc_string *reply_result_and_address(int64_t result, unix_address *address) {
  if (result < 0) return mlc_reply_failure();
  mlc_reply_number(result);
  mlc_reply_address(generic(address), address->length);
  return mlc_reply();
}

int64_t mlc_unix_bind(int64_t socket, const mlc_string *place, int64_t port) {
  unix_address address = mlc_unix_address(place, port);
  return or_error(bind(socket, generic(&address), address.length));
}

int64_t mlc_unix_connect(int64_t socket, const mlc_string *place, int64_t port) {
  unix_address address = mlc_unix_address(place, port);
  return or_error(BLOCKING(connect(socket, generic(&address), address.length)));
}

int64_t mlc_unix_listen(int64_t socket, int64_t backlog) {
  return or_error(listen(socket, backlog));
}

mlc_string *mlc_unix_accept(int64_t socket, bool closes_on_exec) {
  unix_address peer = ROOM_FOR_ADDRESS;
  int accepted = BLOCKING(accept(socket, generic(&peer), &peer.length));
  return reply_result_and_address(closing_on_exec(accepted, closes_on_exec), &peer);
}

int64_t mlc_unix_shutdown(int64_t socket, int64_t direction) {
  static const int directions[] = {SHUT_RD, SHUT_WR, SHUT_RDWR};
  return or_error(shutdown(socket, directions[direction]));
}

mlc_string *mlc_unix_socket_name(int64_t socket, bool of_peer) {
  unix_address name = ROOM_FOR_ADDRESS;
  int result = of_peer ? getpeername(socket, generic(&name), &name.length)
                       : getsockname(socket, generic(&name), &name.length);
  return reply_result_and_address(result, &name);
}

/* ---- Messages ---- */

static int message_flags(int64_t bits) {
  static const int meanings[] = {MSG_OOB, MSG_DONTROUTE, MSG_PEEK};
  return flags_of(bits, meanings);
}

int64_t mlc_unix_receive(int64_t socket, mlc_string *bytes, int64_t start, int64_t length,
                         int64_t flags) {
  return or_error(BLOCKING(recv(socket, bytes->data + start, length, message_flags(flags))));
}

mlc_string *mlc_unix_receive_from(int64_t socket, mlc_string *bytes, int64_t start, int64_t length,
                                  int64_t flags) {
  unix_address sender = ROOM_FOR_ADDRESS;
  ssize_t count = BLOCKING(recvfrom(socket, bytes->data + start, length, message_flags(flags),
                           generic(&sender), &sender.length));
  return reply_result_and_address(count, &sender);
}

int64_t mlc_unix_send(int64_t socket, const mlc_string *bytes, int64_t start, int64_t length,
                      int64_t flags) {
  return or_error(BLOCKING(send(socket, bytes->data + start, length, message_flags(flags))));
}

int64_t mlc_unix_send_to(int64_t socket, const mlc_string *bytes, int64_t start, int64_t length,
                         int64_t flags, const mlc_string *place, int64_t port) {
  unix_address target = mlc_unix_address(place, port);
  return or_error(BLOCKING(sendto(socket, bytes->data + start, length, message_flags(flags),
                         generic(&target), target.length)));
}

/* ---- Options ---- */

typedef struct {
  int level, name;
} option;

/* Those of Unix.socket_bool_option, and then those of Unix.socket_int_option. */
static const option integer_options[] = {
    {SOL_SOCKET, SO_DEBUG},      {SOL_SOCKET, SO_BROADCAST}, {SOL_SOCKET, SO_REUSEADDR},
    {SOL_SOCKET, SO_KEEPALIVE},  {SOL_SOCKET, SO_DONTROUTE}, {SOL_SOCKET, SO_OOBINLINE},
    {SOL_SOCKET, SO_ACCEPTCONN}, {IPPROTO_TCP, TCP_NODELAY}, {IPPROTO_IPV6, IPV6_V6ONLY},
    {SOL_SOCKET, SO_REUSEPORT},  {SOL_SOCKET, SO_SNDBUF},    {SOL_SOCKET, SO_RCVBUF},
    {SOL_SOCKET, SO_ERROR},      {SOL_SOCKET, SO_TYPE},      {SOL_SOCKET, SO_RCVLOWAT},
    {SOL_SOCKET, SO_SNDLOWAT}};
static const option timeouts[] = {{SOL_SOCKET, SO_RCVTIMEO}, {SOL_SOCKET, SO_SNDTIMEO}};
static const option lingering = {SOL_SOCKET, SO_LINGER};

static bool get_option(int socket, option which, void *value, socklen_t size) {
  return getsockopt(socket, which.level, which.name, value, &size) == 0;
}

static int64_t set_option(int socket, option which, const void *value, socklen_t size) {
  return or_error(setsockopt(socket, which.level, which.name, value, size));
}

mlc_string *mlc_unix_get_integer_option(int64_t socket, int64_t which) {
  int value;
  if (!get_option(socket, integer_options[which], &value, sizeof value)) return mlc_reply_failure();
  mlc_reply_number(value);
  return mlc_reply();
}

int64_t mlc_unix_set_integer_option(int64_t socket, int64_t which, int64_t value) {
  return set_option(socket, integer_options[which], &(int){value}, sizeof(int));
}

/* No item if the socket does not linger. */
mlc_string *mlc_unix_get_linger(int64_t socket) {
  struct linger value;
  if (!get_option(socket, lingering, &value, sizeof value)) return mlc_reply_failure();
  if (value.l_onoff) mlc_reply_number(value.l_linger);
  return mlc_reply();
}

int64_t mlc_unix_set_linger(int64_t socket, bool is_on, int64_t seconds) {
  struct linger value = {.l_onoff = is_on, .l_linger = seconds};
  return set_option(socket, lingering, &value, sizeof value);
}

mlc_string *mlc_unix_get_timeout(int64_t socket, int64_t which) {
  struct timeval value;
  if (!get_option(socket, timeouts[which], &value, sizeof value)) return mlc_reply_failure();
  mlc_reply_float(seconds_of(value));
  return mlc_reply();
}

int64_t mlc_unix_set_timeout(int64_t socket, int64_t which, double seconds) {
  struct timeval value = timeval_of(seconds);
  return set_option(socket, timeouts[which], &value, sizeof value);
}
