/* Looks up hosts, protocols and services. A reply has no items if nothing was found. */
#include "unix.h"
#include <netdb.h>
#include <netinet/in.h>

/* As in OCaml, a constant with no constructor gets the first. */
static void reply_position(const int *table, int count, int constant) {
  int position = position_in(table, count, constant);
  mlc_reply_number(position < 0 ? 0 : position);
}

/* ---- Hosts ---- */

/* The name, the domain, how many addresses follow, those addresses, and the aliases. */
static mlc_string *reply_host(const struct hostent *host) {
  if (!host) return mlc_reply();
  int count = 0;
  while (host->h_addr_list[count]) count++;
  mlc_reply_string(host->h_name);
  reply_position(caml_unix_socket_domain_table, COUNT(caml_unix_socket_domain_table),
                 host->h_addrtype);
  mlc_reply_number(count);
  for (int index = 0; index < count; index++)
    mlc_reply_bytes(host->h_addr_list[index], host->h_length);
  mlc_reply_strings(host->h_aliases);
  return mlc_reply();
}

/* Other threads run during a look-up, so its answer must not lie in a buffer that they share. macOS
   has one for each thread. */
#ifdef __APPLE__
#define LOOK_UP_HOST(function, ...) reply_host(BLOCKING(function(__VA_ARGS__)))
#else
#define LOOK_UP_HOST(function, ...)                                                                \
  ({                                                                                               \
    struct hostent entry, *found = NULL;                                                           \
    char room[16384];                                                                              \
    int failure;                                                                                   \
    BLOCKING(function##_r(__VA_ARGS__, &entry, room, sizeof room, &found, &failure));              \
    reply_host(found);                                                                             \
  })
#endif

mlc_string *mlc_unix_host_named(const mlc_string *name) {
  return LOOK_UP_HOST(gethostbyname, c_string(name));
}

mlc_string *mlc_unix_host_at(const mlc_string *host) {
  return LOOK_UP_HOST(gethostbyaddr, host->data, mlc_length(host), family_of(host));
}

/* ---- Protocols and services ---- */

static mlc_string *reply_protocol(const struct protoent *protocol) {
  if (!protocol) return mlc_reply();
  mlc_reply_string(protocol->p_name);
  mlc_reply_number(protocol->p_proto);
  mlc_reply_strings(protocol->p_aliases);
  return mlc_reply();
}

mlc_string *mlc_unix_protocol_named(const mlc_string *name) {
  return reply_protocol(getprotobyname(c_string(name)));
}

mlc_string *mlc_unix_protocol_numbered(int64_t number) {
  return reply_protocol(getprotobynumber(number));
}

static mlc_string *reply_service(const struct servent *service) {
  if (!service) return mlc_reply();
  mlc_reply_string(service->s_name);
  mlc_reply_number(ntohs(service->s_port));
  mlc_reply_string(service->s_proto);
  mlc_reply_strings(service->s_aliases);
  return mlc_reply();
}

mlc_string *mlc_unix_service_named(const mlc_string *name, const mlc_string *protocol) {
  return reply_service(getservbyname(c_string(name), c_string(protocol)));
}

mlc_string *mlc_unix_service_at(int64_t port, const mlc_string *protocol) {
  return reply_service(getservbyport(htons(port), c_string(protocol)));
}

/* ---- Both at once ---- */

static const char *unless_empty(const mlc_string *string) {
  return mlc_length(string) > 0 ? c_string(string) : NULL;
}

/* A negative domain or type allows any. Each answer has the fields of Unix.addr_info. */
mlc_string *mlc_unix_find_addresses(const mlc_string *host, const mlc_string *service,
                                    int64_t domain, int64_t type, int64_t protocol, int64_t flags) {
  static const int meanings[] = {AI_NUMERICHOST, AI_CANONNAME, AI_PASSIVE};
  struct addrinfo hints = {.ai_family =
                               domain < 0 ? PF_UNSPEC : caml_unix_socket_domain_table[domain],
                           .ai_socktype = type < 0 ? 0 : caml_unix_socket_type_table[type],
                           .ai_protocol = protocol,
                           .ai_flags = flags_of(flags, meanings)};
  struct addrinfo *answers;
  if (BLOCKING(getaddrinfo(unless_empty(host), unless_empty(service), &hints, &answers)))
    return mlc_reply();
  for (const struct addrinfo *answer = answers; answer; answer = answer->ai_next) {
    reply_position(caml_unix_socket_domain_table, COUNT(caml_unix_socket_domain_table),
                   answer->ai_family);
    reply_position(caml_unix_socket_type_table, COUNT(caml_unix_socket_type_table),
                   answer->ai_socktype);
    mlc_reply_number(answer->ai_protocol);
    mlc_reply_address(answer->ai_addr, answer->ai_addrlen);
    mlc_reply_string(answer->ai_canonname);
  }
  freeaddrinfo(answers);
  return mlc_reply();
}

mlc_string *mlc_unix_find_names(const mlc_string *place, int64_t port, int64_t flags) {
  static const int meanings[] = {NI_NOFQDN, NI_NUMERICHOST, NI_NAMEREQD, NI_NUMERICSERV, NI_DGRAM};
  unix_address address = mlc_unix_address(place, port);
  char host[NI_MAXHOST], service[NI_MAXHOST];
  if (BLOCKING(getnameinfo(generic(&address), address.length, host, sizeof host, service,
                           sizeof service, flags_of(flags, meanings))) == 0) {
    mlc_reply_string(host);
    mlc_reply_string(service);
  }
  return mlc_reply();
}
