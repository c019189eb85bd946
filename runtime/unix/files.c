/* Files by name: their status, permissions, links and directories. */
#include "unix.h"
#include <dirent.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#ifdef __APPLE__
#define st_atim st_atimespec
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

/* ---- Status ---- */

/* Rounding must not carry a time into the next second. */
static double timestamp(struct timespec time) {
  double whole = (double)time.tv_sec, sum = whole + (double)time.tv_nsec / 1e9;
  return sum < whole + 1 ? sum : nextafter(sum, whole);
}

/* The fields of Unix.stats. */
static mlc_string *reply_status(int result, const struct stat *status) {
  static const int kinds[] = {S_IFREG, S_IFDIR, S_IFCHR, S_IFBLK, S_IFLNK, S_IFIFO, S_IFSOCK};
  if (result < 0) return mlc_reply_failure();
  int kind = position_in(kinds, COUNT(kinds), status->st_mode & S_IFMT);
  int64_t numbers[] = {status->st_dev,          status->st_ino,   kind < 0 ? 0 : kind,
                       status->st_mode & 07777, status->st_nlink, status->st_uid,
                       status->st_gid,          status->st_rdev,  status->st_size};
  for (int index = 0; index < COUNT(numbers); index++) mlc_reply_number(numbers[index]);
  mlc_reply_float(timestamp(status->st_atim));
  mlc_reply_float(timestamp(status->st_mtim));
  mlc_reply_float(timestamp(status->st_ctim));
  return mlc_reply();
}

mlc_string *mlc_unix_stat(const mlc_string *path) {
  struct stat status;
  return reply_status(stat(c_string(path), &status), &status);
}

mlc_string *mlc_unix_lstat(const mlc_string *path) {
  struct stat status;
  return reply_status(lstat(c_string(path), &status), &status);
}

mlc_string *mlc_unix_fstat(int64_t descriptor) {
  struct stat status;
  return reply_status(fstat(descriptor, &status), &status);
}

int64_t mlc_unix_truncate(int64_t length, const mlc_string *path) {
  return or_error(truncate(c_string(path), length));
}

int64_t mlc_unix_ftruncate(int64_t descriptor, int64_t length) {
  return or_error(ftruncate(descriptor, length));
}

/* Two zeros mean the present. */
int64_t mlc_unix_utimes(double accessed, double modified, const mlc_string *path) {
  struct timeval times[] = {timeval_of(accessed), timeval_of(modified)};
  return or_error(utimes(c_string(path), accessed == 0 && modified == 0 ? NULL : times));
}

/* ---- Permissions ---- */

int64_t mlc_unix_chmod(int64_t permissions, const mlc_string *path) {
  return or_error(chmod(c_string(path), permissions));
}

int64_t mlc_unix_fchmod(int64_t descriptor, int64_t permissions) {
  return or_error(fchmod(descriptor, permissions));
}

int64_t mlc_unix_chown(int64_t user, int64_t group, const mlc_string *path) {
  return or_error(chown(c_string(path), user, group));
}

int64_t mlc_unix_fchown(int64_t descriptor, int64_t user, int64_t group) {
  return or_error(fchown(descriptor, user, group));
}

int64_t mlc_unix_umask(int64_t mask) { return umask(mask); }

int64_t mlc_unix_access(int64_t wanted, const mlc_string *path) {
  static const int meanings[] = {R_OK, W_OK, X_OK, F_OK};
  return or_error(access(c_string(path), flags_of(wanted, meanings)));
}

/* ---- Names ---- */

int64_t mlc_unix_unlink(const mlc_string *path) { return or_error(unlink(c_string(path))); }

int64_t mlc_unix_rename(const mlc_string *from, const mlc_string *to) {
  return or_error(rename(c_string(from), c_string(to)));
}

/* `follows` is negative to leave the choice to the system. */
int64_t mlc_unix_link(int64_t follows, const mlc_string *from, const mlc_string *to) {
  if (follows < 0) return or_error(link(c_string(from), c_string(to)));
  int flags = follows ? AT_SYMLINK_FOLLOW : 0;
  return or_error(linkat(AT_FDCWD, c_string(from), AT_FDCWD, c_string(to), flags));
}

int64_t mlc_unix_symlink(const mlc_string *from, const mlc_string *to) {
  return or_error(symlink(c_string(from), c_string(to)));
}

mlc_string *mlc_unix_readlink(const mlc_string *path) {
  char target[PATH_MAX];
  ssize_t length = readlink(c_string(path), target, sizeof target);
  if (length < 0) return mlc_reply_failure();
  mlc_reply_bytes(target, length);
  return mlc_reply();
}

mlc_string *mlc_unix_realpath(const mlc_string *path) {
  char resolved[PATH_MAX];
  return mlc_reply_with(realpath(c_string(path), resolved));
}

int64_t mlc_unix_mkfifo(int64_t permissions, const mlc_string *path) {
  return or_error(mkfifo(c_string(path), permissions));
}

/* ---- Directories ---- */

int64_t mlc_unix_mkdir(int64_t permissions, const mlc_string *path) {
  return or_error(mkdir(c_string(path), permissions));
}

int64_t mlc_unix_rmdir(const mlc_string *path) { return or_error(rmdir(c_string(path))); }

int64_t mlc_unix_chdir(const mlc_string *path) { return or_error(chdir(c_string(path))); }

int64_t mlc_unix_chroot(const mlc_string *path) { return or_error(chroot(c_string(path))); }

mlc_string *mlc_unix_getcwd(void) {
  char path[PATH_MAX];
  return mlc_reply_with(getcwd(path, sizeof path));
}

int64_t mlc_unix_opendir(const mlc_string *path) {
  DIR *stream = opendir(c_string(path));
  return stream ? (int64_t)stream : -errno;
}

/* NULL if another thread has just closed it. */
static DIR *stream_in(const mlc_array *handle) { return (DIR *)int_at(handle, 0); }

/* Empty at the end. */
mlc_string *mlc_unix_readdir(const mlc_array *handle) {
  struct dirent *entry = stream_in(handle) ? readdir(stream_in(handle)) : NULL;
  return mlc_io_from_c(entry ? entry->d_name : "");
}

void mlc_unix_rewinddir(const mlc_array *handle) {
  if (stream_in(handle)) rewinddir(stream_in(handle));
}

void mlc_unix_closedir(mlc_array *handle) {
  if (stream_in(handle)) closedir(stream_in(handle));
  memset(handle->items, 0, sizeof(int64_t));
}
