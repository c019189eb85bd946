/* Between Unix.sockaddr or Unix.inet_addr, and the system's addresses. */
#ifndef CAML_SOCKETADDR_H
#define CAML_SOCKETADDR_H

#include "mlvalues.h"
#include <arpa/inet.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/un.h>

union sock_addr_union {
  struct sockaddr s_gen;
  struct sockaddr_un s_unix;
  struct sockaddr_in s_inet;
  struct sockaddr_in6 s_inet6;
};

typedef socklen_t socklen_param_type;

CAMLextern void caml_unix_get_sockaddr(value address, union sock_addr_union *result,
                                       socklen_t *length);
/* For a family that it does not know, closes the descriptor, unless that is -1, and raises. */
CAMLextern value caml_unix_alloc_sockaddr(union sock_addr_union *address, socklen_t length,
                                          int descriptor);

CAMLextern value caml_unix_alloc_inet_addr(struct in_addr *host);
CAMLextern value caml_unix_alloc_inet6_addr(struct in6_addr *host);
#define GET_INET_ADDR(v) (*(struct in_addr *)(v))
#define GET_INET6_ADDR(v) (*(struct in6_addr *)(v))

/* Their names before OCaml 5. */
#define alloc_inet_addr caml_unix_alloc_inet_addr
#define alloc_inet6_addr caml_unix_alloc_inet6_addr
#define alloc_sockaddr caml_unix_alloc_sockaddr
#define get_sockaddr caml_unix_get_sockaddr

#endif
