/* The operating system, for Sys. Failures are reported as io/io.h describes. */
#define _GNU_SOURCE
#include "clock.h"
#include "io/io.h"
#include "run.h"
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifndef __APPLE__
#include <sys/auxv.h>
#endif

/* ---- The process ---- */

int64_t mlc_system_argument_count(void) { return mlc_argc; }

mlc_string *mlc_system_argument(int64_t index) { return mlc_io_from_c(mlc_argv[index]); }

mlc_string *mlc_system_executable_name(void) {
  const char *name = mlc_argc > 0 ? mlc_argv[0] : "";
  char path[PATH_MAX];
  const char *link = mlc_executable_link ? mlc_executable_link : name;
  return mlc_io_from_c(realpath(link, path) ? path : name);
}

/* A program that runs with more rights than its user has cannot trust its environment. */
bool mlc_system_is_privileged(void) {
#ifdef __APPLE__
  return issetugid();
#else
  return getauxval(AT_SECURE);
#endif
}

bool mlc_system_has_variable(const mlc_string *name) {
  return mlc_io_is_path(name) && !mlc_system_is_privileged() && getenv(c_string(name));
}

mlc_string *mlc_system_variable(const mlc_string *name) {
  return mlc_io_from_c(getenv(c_string(name)));
}

int64_t mlc_system_command(const mlc_string *command) {
  bool is_whole = mlc_io_is_path(command);
  errno = EINVAL;
  int status = is_whole ? BLOCKING(system(c_string(command))) : -1;
  if (status != -1) return WIFEXITED(status) ? WEXITSTATUS(status) : 255;
  mlc_io_fail_on(command);
  return -1;
}

/* How many processors this process may run on. */
int64_t mlc_system_processor_count(void) {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return sysconf(_SC_NPROCESSORS_ONLN);
}

void mlc_system_await_signal(void) { pause(); }

/* A different number at each call and in each run. */
int64_t mlc_system_entropy(void) {
  int64_t number;
  return getentropy(&number, sizeof number) == 0 ? number : (int64_t)clock();
}

/* ---- Files ---- */

/* 1 for a directory, 2 for a regular file and 0 for anything else. */
int64_t mlc_system_file_kind(const mlc_string *path) {
  struct stat status;
  if (mlc_io_is_path(path) && stat(c_string(path), &status) == 0)
    return S_ISDIR(status.st_mode) ? 1 : S_ISREG(status.st_mode) ? 2 : 0;
  mlc_io_fail_on(path);
  return -1;
}

static bool apply_to_path(int (*action)(const char *), const mlc_string *path) {
  return (mlc_io_is_path(path) && action(c_string(path)) == 0) || mlc_io_fail_on(path);
}

bool mlc_system_remove(const mlc_string *path) { return apply_to_path(unlink, path); }

bool mlc_system_remove_directory(const mlc_string *path) { return apply_to_path(rmdir, path); }

bool mlc_system_change_directory(const mlc_string *path) { return apply_to_path(chdir, path); }

bool mlc_system_make_directory(const mlc_string *path, int64_t permissions) {
  return (mlc_io_is_path(path) && mkdir(c_string(path), (mode_t)permissions) == 0) ||
         mlc_io_fail_on(path);
}

bool mlc_system_rename(const mlc_string *from, const mlc_string *to) {
  if (!mlc_io_is_path(from)) return mlc_io_fail_on(from);
  if (!mlc_io_is_path(to)) return mlc_io_fail_on(to);
  return rename(c_string(from), c_string(to)) == 0 || mlc_io_fail();
}

/* This and the next leave their result as the pending text. */
bool mlc_system_current_directory(void) {
  char *path = text_room(PATH_MAX);
  if (!getcwd(path, PATH_MAX)) return mlc_io_fail();
  mlc_text.length += strlen(path);
  return true;
}

/* Returns how many names there are. Each has a slash, which no name can hold, before it. */
int64_t mlc_system_list_directory(const mlc_string *path) {
  DIR *directory = mlc_io_is_path(path) ? opendir(c_string(path)) : NULL;
  if (!directory) {
    mlc_io_fail_on(path);
    return -1;
  }
  int64_t count = 0;
  for (struct dirent *entry; (entry = readdir(directory));) {
    if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) continue;
    text_add_char('/');
    mlc_text_add(entry->d_name, strlen(entry->d_name));
    count++;
  }
  closedir(directory);
  return count;
}

/* Removes the last name of a listing. */
mlc_string *mlc_system_take_name(void) {
  size_t end = mlc_text.length;
  while (mlc_text.bytes[--mlc_text.length] != '/') {}
  return mlc_io_string(mlc_text.bytes + mlc_text.length + 1, end - mlc_text.length - 1);
}

/* ---- The processor's time ---- */

double mlc_system_cpu_time(bool of_children, bool in_kernel) {
  struct rusage usage;
  getrusage(of_children ? RUSAGE_CHILDREN : RUSAGE_SELF, &usage);
  return seconds_of(in_kernel ? usage.ru_stime : usage.ru_utime);
}

/* -1 if the descriptor is no terminal. */
int64_t mlc_system_terminal_rows(int64_t descriptor) {
  struct winsize size;
  return ioctl((int)descriptor, TIOCGWINSZ, &size) == 0 ? size.ws_row : -1;
}
