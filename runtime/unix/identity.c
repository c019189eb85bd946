/* The user and groups that this process runs as. */
#include "unix.h"
#include <grp.h>
#include <stdlib.h>

int64_t mlc_unix_getuid(void) { return getuid(); }

int64_t mlc_unix_geteuid(void) { return geteuid(); }

int64_t mlc_unix_getgid(void) { return getgid(); }

int64_t mlc_unix_getegid(void) { return getegid(); }

int64_t mlc_unix_setuid(int64_t user) { return or_error(setuid(user)); }

int64_t mlc_unix_setgid(int64_t group) { return or_error(setgid(group)); }

mlc_string *mlc_unix_getgroups(void) {
  int count = getgroups(0, NULL);
  if (count < 0) return mlc_reply_failure();
  gid_t *groups = mlc_io_resize(NULL, (count + 1) * sizeof *groups);
  count = getgroups(count, groups);
  for (int index = 0; index < count; index++) mlc_reply_number(groups[index]);
  free(groups);
  return mlc_reply();
}

int64_t mlc_unix_setgroups(const mlc_array *wanted) {
  int64_t count = mlc_array_length(wanted);
  gid_t *groups = mlc_io_resize(NULL, (count + 1) * sizeof *groups);
  for (int64_t index = 0; index < count; index++) groups[index] = int_at(wanted, index);
  int64_t result = or_error(setgroups(count, groups));
  free(groups);
  return result;
}
