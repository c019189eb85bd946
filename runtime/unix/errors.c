/* The system's numbers and names for the constructors of Unix.error. */
#include "unix.h"

#define EACH_ERROR(X) \
  X(E2BIG) X(EACCES) X(EAGAIN) X(EBADF) X(EBUSY) X(ECHILD) X(EDEADLK) X(EDOM) X(EEXIST) \
  X(EFAULT) X(EFBIG) X(EINTR) X(EINVAL) X(EIO) X(EISDIR) X(EMFILE) X(EMLINK) X(ENAMETOOLONG) \
  X(ENFILE) X(ENODEV) X(ENOENT) X(ENOEXEC) X(ENOLCK) X(ENOMEM) X(ENOSPC) X(ENOSYS) X(ENOTDIR) \
  X(ENOTEMPTY) X(ENOTTY) X(ENXIO) X(EPERM) X(EPIPE) X(ERANGE) X(EROFS) X(ESPIPE) X(ESRCH) \
  X(EXDEV) X(EWOULDBLOCK) X(EINPROGRESS) X(EALREADY) X(ENOTSOCK) X(EDESTADDRREQ) X(EMSGSIZE) \
  X(EPROTOTYPE) X(ENOPROTOOPT) X(EPROTONOSUPPORT) X(ESOCKTNOSUPPORT) X(EOPNOTSUPP) \
  X(EPFNOSUPPORT) X(EAFNOSUPPORT) X(EADDRINUSE) X(EADDRNOTAVAIL) X(ENETDOWN) X(ENETUNREACH) \
  X(ENETRESET) X(ECONNABORTED) X(ECONNRESET) X(ENOBUFS) X(EISCONN) X(ENOTCONN) X(ESHUTDOWN) \
  X(ETOOMANYREFS) X(ETIMEDOUT) X(ECONNREFUSED) X(EHOSTDOWN) X(EHOSTUNREACH) X(ELOOP) \
  X(EOVERFLOW)

#define CODE(error) error,
#define NAME(error) #error,
static const int codes[] = {EACH_ERROR(CODE)};
static const char names[][16] = {EACH_ERROR(NAME)};

/* -1 for a code that has no constructor. */
int64_t mlc_unix_error_position(int64_t code) { return position_in(codes, COUNT(codes), code); }

int64_t mlc_unix_error_code(int64_t position) { return codes[position]; }

mlc_string *mlc_unix_error_name(int64_t position) { return mlc_io_from_c(names[position]); }

mlc_string *mlc_unix_error_message(int64_t code) { return mlc_io_from_c(strerror(code)); }
