/* Words for declarations, and small helpers. */
#ifndef CAML_MISC_H
#define CAML_MISC_H

#include "config.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __cplusplus
#define CAMLextern extern "C"
#else
#define CAMLextern extern
#endif
#define CAMLprim
#define CAMLexport
#define CAMLDLLIMPORT
#define CAML_STRINGIFY(words) #words
#define CAMLweakdef __attribute__((weak))
#define CAMLnoret __attribute__((noreturn))
#define CAMLnoreturn_start
#define CAMLnoreturn_end CAMLnoret
#define Noreturn CAMLnoret
#define CAMLunused __attribute__((unused))
#define CAMLunused_start CAMLunused
#define CAMLunused_end
#define CAMLalign(bytes) __attribute__((aligned(bytes)))
#define CAMLthread_local __thread
#define CAMLno_tsan
#define CAMLno_asan
#define Caml_noinline __attribute__((noinline))

#define CAMLassert(condition) ((void)0)
#define CAMLunreachable() __builtin_trap()
#define CAMLlikely(condition) __builtin_expect(!!(condition), 1)
#define CAMLunlikely(condition) __builtin_expect(!!(condition), 0)

typedef size_t asize_t;
typedef char char_os;

CAMLextern void caml_fatal_error(const char *format, ...) CAMLnoret
    __attribute__((format(printf, 1, 2)));

/* Each gives whether the true result did not fit. */
#define caml_uadd_overflow(left, right, result) __builtin_uaddl_overflow(left, right, result)
#define caml_usub_overflow(left, right, result) __builtin_usubl_overflow(left, right, result)
#define caml_umul_overflow(left, right, result) __builtin_umull_overflow(left, right, result)

/* The system's strings are plain bytes. */
#define caml_copy_string_of_os caml_copy_string
#define caml_stat_strconcat_os caml_stat_strconcat
#define caml_stat_strdup_of_os caml_stat_strdup
#define caml_stat_strdup_os caml_stat_strdup
#define caml_stat_strdup_to_os caml_stat_strdup
#define access_os access
#define chdir_os chdir
#define chmod_os chmod
#define fopen_os fopen
#define getcwd_os getcwd
#define mkdir_os mkdir
#define open_os open
#define rename_os rename
#define rmdir_os rmdir
#define stat_os stat
#define strcmp_os strcmp
#define strcpy_os strcpy
#define strlen_os strlen
#define system_os system
#define unlink_os unlink
#define caml_unlink unlink
#define caml_strdup caml_stat_strdup
#define caml_strconcat caml_stat_strconcat

#endif
