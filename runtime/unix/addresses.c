/* The addresses of hosts and sockets, between the library's forms and the system's. */
#include "unix.h"
#include <arpa/inet.h>
#include <netinet/in.h>
#include <sys/un.h>

/* Stubs such as Lwt's know these two by OCaml's names. */
const int caml_unix_socket_domain_table[] = {PF_UNIX, PF_INET, PF_INET6};
const int caml_unix_socket_type_table[] = {SOCK_STREAM, SOCK_DGRAM, SOCK_RAW, SOCK_SEQPACKET};

enum { PATH_OFFSET = offsetof(struct sockaddr_un, sun_path) };

/* Empty if the text is no address. */
mlc_string *mlc_unix_parse_host(const mlc_string *text) {
  struct in6_addr host;
  if (inet_pton(AF_INET, c_string(text), &host) > 0)
    return mlc_io_string(&host, sizeof(struct in_addr));
  return mlc_io_string(&host, inet_pton(AF_INET6, c_string(text), &host) > 0 ? sizeof host : 0);
}

mlc_string *mlc_unix_print_host(const mlc_string *host) {
  char text[INET6_ADDRSTRLEN];
  return mlc_reply_with(inet_ntop(family_of(host), host->data, text, sizeof text));
}

/* The library refuses a path of this length or more. */
int64_t mlc_unix_socket_path_room(void) { return sizeof(struct sockaddr_un) - PATH_OFFSET; }

unix_address mlc_unix_address(const mlc_string *place, int64_t port) {
  unix_address address = {0};
  size_t length = mlc_length(place);
  if (port == NO_PORT) {
    struct sockaddr_un local = {.sun_family = AF_UNIX};
    memcpy(local.sun_path, place->data, length);
    memcpy(&address.storage, &local, address.length = PATH_OFFSET + length);
  } else if (family_of(place) == AF_INET6) {
    struct sockaddr_in6 remote = {.sin6_family = AF_INET6, .sin6_port = htons(port)};
    memcpy(&remote.sin6_addr, place->data, sizeof remote.sin6_addr);
    memcpy(&address.storage, &remote, address.length = sizeof remote);
  } else {
    struct sockaddr_in remote = {.sin_family = AF_INET, .sin_port = htons(port)};
    memcpy(&remote.sin_addr, place->data, sizeof remote.sin_addr);
    memcpy(&address.storage, &remote, address.length = sizeof remote);
  }
  return address;
}

size_t mlc_unix_path_length(const char *path, socklen_t address_length) {
  size_t room = address_length > PATH_OFFSET ? address_length - PATH_OFFSET : 0;
#ifdef __linux__
  /* An abstract name starts with a zero byte, and may hold more. */
  if (room > 0 && path[0] == '\0') return room;
#endif
  return strnlen(path, room);
}

void mlc_reply_address(const struct sockaddr *address, socklen_t length) {
  /* A socket with no name may not even report its family. */
  int family = length < offsetof(struct sockaddr, sa_data) ? AF_UNIX : address->sa_family;
  if (family == AF_INET) {
    const struct sockaddr_in *remote = (const void *)address;
    mlc_reply_bytes(&remote->sin_addr, sizeof remote->sin_addr);
    mlc_reply_number(ntohs(remote->sin_port));
  } else if (family == AF_INET6) {
    const struct sockaddr_in6 *remote = (const void *)address;
    mlc_reply_bytes(&remote->sin6_addr, sizeof remote->sin6_addr);
    mlc_reply_number(ntohs(remote->sin6_port));
  } else {
    const char *path = (const char *)address + PATH_OFFSET;
    mlc_reply_bytes(path, mlc_unix_path_length(path, length));
    mlc_reply_number(family == AF_UNIX ? NO_PORT : UNKNOWN_FAMILY);
  }
}

mlc_string *mlc_unix_own_host_name(void) {
  char name[256] = "";
  gethostname(name, sizeof name - 1);
  return mlc_io_from_c(name);
}
