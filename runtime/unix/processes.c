/* Starting processes and waiting for them, and this one's environment. */
#include "unix.h"
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>

extern char **environ;

/* ---- The environment ---- */

mlc_string *mlc_unix_environment(void) {
  mlc_reply_strings(environ);
  return mlc_reply();
}

mlc_string *mlc_unix_getenv(const mlc_string *name) {
  errno = ENOENT;
  return mlc_reply_with(getenv(c_string(name)));
}

/* The environment keeps the copy. */
int64_t mlc_unix_putenv(const mlc_string *binding) {
  char *copy = strdup(c_string(binding));
  return or_error(copy ? putenv(copy) : -1);
}

/* ---- This process ---- */

int64_t mlc_unix_getpid(void) { return getpid(); }

int64_t mlc_unix_getppid(void) { return getppid(); }

int64_t mlc_unix_setsid(void) { return or_error(setsid()); }

int64_t mlc_unix_fork(void) { return or_error(fork()); }

void mlc_unix_exit(int64_t status) { _exit(status); }

mlc_string *mlc_unix_nice(int64_t increment) {
  errno = 0;
  int niceness = nice(increment);
  if (niceness == -1 && errno != 0) return mlc_reply_failure();
  mlc_reply_number(niceness);
  return mlc_reply();
}

/* ---- Other programs ---- */

/* The library joins a list of strings, with a zero byte after each. The caller frees the result. */
static char **split(const mlc_string *joined) {
  char *start = (char *)joined->data, *end = start + mlc_length(joined);
  size_t count = 0;
  for (char *item = start; item < end; item += strlen(item) + 1) count++;
  char **list = mlc_io_resize(NULL, (count + 1) * sizeof *list), **next = list;
  for (char *item = start; item < end; item += strlen(item) + 1) *next++ = item;
  *next = NULL;
  return list;
}

static void search_and_execute(const char *program, char **arguments, char **environment) {
#ifdef __APPLE__
  char **own = environ;
  const char *folders = getenv("PATH");
  environ = environment;
  execvP(program, folders ? folders : "/bin:/usr/bin", arguments);
  environ = own;
#else
  execvpe(program, arguments, environment);
#endif
}

/* `variables` counts only if the environment is not inherited. Returns only on failure. */
int64_t mlc_unix_execute(const mlc_string *program, bool searches, const mlc_string *arguments,
                         bool inherits, const mlc_string *variables) {
  char **argv = split(arguments), **given = split(variables);
  char **environment = inherits ? environ : given;
  if (searches) search_and_execute(c_string(program), argv, environment);
  else execve(c_string(program), argv, environment);
  int error = errno;
  free(argv);
  free(given);
  return -error;
}

/* Has the child move each source to its standard descriptor. A source that is itself another
   standard descriptor might be overwritten first, so it is replaced by a copy, which is noted. */
static int plan_redirections(posix_spawn_file_actions_t *plan, int *sources, bool *is_copy) {
  for (int target = 0; target < STANDARD_CHANNELS; target++) {
    if (sources[target] == target) continue;
    if (sources[target] < STANDARD_CHANNELS) {
      sources[target] = fcntl(sources[target], F_DUPFD_CLOEXEC, STANDARD_CHANNELS);
      if (sources[target] < 0) return errno;
      is_copy[target] = true;
    }
    int error = posix_spawn_file_actions_adddup2(plan, sources[target], target);
    if (error) return error;
  }
  for (int target = 0; target < STANDARD_CHANNELS; target++) {
    bool is_first_use = position_in(sources, STANDARD_CHANNELS, sources[target]) == target;
    if (sources[target] == target || !is_first_use) continue;
    int error = posix_spawn_file_actions_addclose(plan, sources[target]);
    if (error) return error;
  }
  return 0;
}

int64_t mlc_unix_spawn(const mlc_string *program, const mlc_string *arguments, bool inherits,
                       const mlc_string *variables, int64_t input, int64_t output, int64_t errors) {
  int sources[] = {input, output, errors};
  bool is_copy[STANDARD_CHANNELS] = {false};
  char **argv = split(arguments), **given = split(variables);
  posix_spawn_file_actions_t plan;
  posix_spawn_file_actions_init(&plan);
  pid_t child = 0;
  int error = plan_redirections(&plan, sources, is_copy);
  if (!error)
    error = posix_spawnp(&child, c_string(program), &plan, NULL, argv, inherits ? environ : given);
  posix_spawn_file_actions_destroy(&plan);
  for (int target = 0; target < STANDARD_CHANNELS; target++)
    if (is_copy[target]) close(sources[target]);
  free(argv);
  free(given);
  return error ? -error : child;
}

/* The child, the position of a constructor of Unix.process_status, and its argument. */
mlc_string *mlc_unix_wait(int64_t flags, int64_t wanted) {
  static const int meanings[] = {WNOHANG, WUNTRACED};
  enum { EXITED, SIGNALED, STOPPED };
  int status = 0;
  pid_t child = BLOCKING(waitpid(wanted, &status, flags_of(flags, meanings)));
  if (child < 0) return mlc_reply_failure();
  int how = WIFEXITED(status) ? EXITED : WIFSTOPPED(status) ? STOPPED : SIGNALED;
  int signal = how == STOPPED ? WSTOPSIG(status) : WTERMSIG(status);
  mlc_reply_number(child);
  mlc_reply_number(how);
  mlc_reply_number(how == EXITED ? WEXITSTATUS(status) : mlc_signal_from_system(signal));
  return mlc_reply();
}
