/* The system's lists of users and groups. A reply has the fields of an ML record, or none. */
#include "unix.h"
#include <grp.h>
#include <pwd.h>

static mlc_string *reply_nothing(void) {
  return errno == EINTR ? mlc_reply_failure() : mlc_reply();
}

static mlc_string *reply_user(const struct passwd *user) {
  if (!user) return reply_nothing();
  mlc_reply_string(user->pw_name);
  mlc_reply_string(user->pw_passwd);
  mlc_reply_number(user->pw_uid);
  mlc_reply_number(user->pw_gid);
  mlc_reply_string(user->pw_gecos);
  mlc_reply_string(user->pw_dir);
  mlc_reply_string(user->pw_shell);
  return mlc_reply();
}

static mlc_string *reply_group(const struct group *group) {
  if (!group) return reply_nothing();
  mlc_reply_string(group->gr_name);
  mlc_reply_string(group->gr_passwd);
  mlc_reply_number(group->gr_gid);
  mlc_reply_strings(group->gr_mem);
  return mlc_reply();
}

mlc_string *mlc_unix_user_named(const mlc_string *name) {
  errno = 0;
  return reply_user(getpwnam(c_string(name)));
}

mlc_string *mlc_unix_user_numbered(int64_t number) {
  errno = 0;
  return reply_user(getpwuid(number));
}

mlc_string *mlc_unix_group_named(const mlc_string *name) {
  errno = 0;
  return reply_group(getgrnam(c_string(name)));
}

mlc_string *mlc_unix_group_numbered(int64_t number) {
  errno = 0;
  return reply_group(getgrgid(number));
}

mlc_string *mlc_unix_getlogin(void) {
  const char *name = getlogin();
  errno = ENOENT;
  return mlc_reply_with(name);
}

int64_t mlc_unix_initgroups(const mlc_string *user, int64_t group) {
  return or_error(initgroups(c_string(user), group));
}
