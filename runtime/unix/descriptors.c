/* Opening, reading, writing, copying and locking descriptors, and waiting for them. */
#include "unix.h"
#include <sys/select.h>
#include <sys/stat.h>

#ifndef O_RSYNC
#define O_RSYNC 0
#endif

int64_t mlc_unix_open(const mlc_string *path, int64_t flags, int64_t permissions) {
  enum { SHARE_DELETE = 0, KEEP_ON_EXEC = 0 };
  static const int meanings[] = {O_RDONLY, O_WRONLY, O_RDWR,       O_NONBLOCK, O_APPEND,
                                 O_CREAT,  O_TRUNC,  O_EXCL,       O_NOCTTY,   O_DSYNC,
                                 O_SYNC,   O_RSYNC,  SHARE_DELETE, O_CLOEXEC,  KEEP_ON_EXEC};
  return or_error(BLOCKING(open(c_string(path), flags_of(flags, meanings), (mode_t)permissions)));
}

int64_t mlc_unix_close(int64_t descriptor) { return or_error(BLOCKING(close(descriptor))); }

int64_t mlc_unix_fsync(int64_t descriptor) { return or_error(BLOCKING(fsync(descriptor))); }

int64_t mlc_unix_read(int64_t descriptor, mlc_string *bytes, int64_t start, int64_t length) {
  return or_error(BLOCKING(read(descriptor, bytes->data + start, length)));
}

int64_t mlc_unix_write(int64_t descriptor, const mlc_string *bytes, int64_t start, int64_t length) {
  return or_error(BLOCKING(write(descriptor, bytes->data + start, length)));
}

int64_t mlc_unix_seek(int64_t descriptor, int64_t offset, int64_t origin) {
  static const int origins[] = {SEEK_SET, SEEK_CUR, SEEK_END};
  return or_error(lseek(descriptor, offset, origins[origin]));
}

bool mlc_unix_is_terminal(int64_t descriptor) { return isatty(descriptor); }

/* Fails unless the descriptor is a stream of bytes, which a channel needs. */
int64_t mlc_unix_require_stream(int64_t descriptor) {
  struct stat status;
  if (fstat(descriptor, &status) < 0) return -errno;
  if (S_ISREG(status.st_mode) || S_ISCHR(status.st_mode) || S_ISFIFO(status.st_mode)) return 0;
  if (!S_ISSOCK(status.st_mode)) return -EINVAL;
  int type;
  if (getsockopt(descriptor, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type}) < 0)
    return -errno;
  return type == SOCK_STREAM ? 0 : -EINVAL;
}

/* ---- Copies and flags ---- */

int64_t mlc_unix_duplicate(int64_t descriptor, bool closes_on_exec) {
  return or_error(fcntl(descriptor, closes_on_exec ? F_DUPFD_CLOEXEC : F_DUPFD, 0));
}

int64_t mlc_unix_duplicate_to(int64_t source, int64_t target, bool closes_on_exec) {
  return or_error(closing_on_exec(dup2(source, target), closes_on_exec));
}

static int64_t change_flag(int descriptor, int get, int set, int flag, bool is_on) {
  int flags = fcntl(descriptor, get);
  return or_error(flags < 0 ? -1 : fcntl(descriptor, set, is_on ? flags | flag : flags & ~flag));
}

int64_t mlc_unix_set_nonblocking(int64_t descriptor, bool is_on) {
  return change_flag(descriptor, F_GETFL, F_SETFL, O_NONBLOCK, is_on);
}

int64_t mlc_unix_set_close_on_exec(int64_t descriptor, bool is_on) {
  return change_flag(descriptor, F_GETFD, F_SETFD, FD_CLOEXEC, is_on);
}

mlc_string *mlc_unix_pipe(bool closes_on_exec) {
  int ends[2];
  if (pipe(ends) < 0) return mlc_reply_failure();
  for (int end = 0; end < 2; end++) mlc_reply_number(closing_on_exec(ends[end], closes_on_exec));
  return mlc_reply();
}

/* ---- Waiting ---- */

/* `sets` holds three sets of FD_SETSIZE bits. A negative timeout is none. */
int64_t mlc_unix_select(int64_t limit, mlc_string *sets, double timeout) {
  _Static_assert(sizeof(fd_set) == 128, "the library makes sets of this size");
  fd_set *set = (fd_set *)sets->data;
  struct timeval wait = timeval_of(timeout);
  return or_error(BLOCKING(select(limit, &set[0], &set[1], &set[2], timeout < 0 ? NULL : &wait)));
}

/* The region starts at the current position, or ends there if its length is negative. */
int64_t mlc_unix_lock(int64_t descriptor, int64_t command, int64_t length) {
  static const struct {
    short type;
    int request;
  } commands[] = {{F_UNLCK, F_SETLK}, {F_WRLCK, F_SETLKW}, {F_WRLCK, F_SETLK},
                  {F_WRLCK, F_GETLK}, {F_RDLCK, F_SETLKW}, {F_RDLCK, F_SETLK}};
  struct flock region = {.l_type = commands[command].type, .l_whence = SEEK_CUR, .l_len = length};
  if (BLOCKING(fcntl(descriptor, commands[command].request, &region)) < 0) return -errno;
  return commands[command].request == F_GETLK && region.l_type != F_UNLCK ? -EACCES : 0;
}
