/* The system, as stubs that were written for OCaml 5.3 ask about it. mlc's targets are all
   64-bit, little-endian and POSIX. */
#ifndef CAML_CONFIG_H
#define CAML_CONFIG_H

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

typedef long intnat;
typedef unsigned long uintnat;

#define ARCH_SIXTYFOUR 1
#define ARCH_FLOAT_ENDIANNESS 0x01234567
#define ARCH_INT32_TYPE int
#define ARCH_UINT32_TYPE unsigned int
#define ARCH_INT64_TYPE long
#define ARCH_UINT64_TYPE unsigned long
#define ARCH_INT32_PRINTF_FORMAT ""
#define ARCH_INT64_PRINTF_FORMAT "l"
#define ARCH_INTNAT_PRINTF_FORMAT "l"
#define ARCH_SIZET_PRINTF_FORMAT "z"
#define INT64_LITERAL(digits) digits##LL
#define CAML_INTNAT_MIN LONG_MIN
#define CAML_INTNAT_MAX LONG_MAX
#define CAML_UINTNAT_MAX ULONG_MAX

#define SIZEOF_SHORT 2
#define SIZEOF_INT 4
#define SIZEOF_LONG 8
#define SIZEOF_LONGLONG 8
#define SIZEOF_PTR 8

#define OCAML_OS_TYPE "Unix"
#define CAML_SAFE_STRING 1
#define FLAT_FLOAT_ARRAY 1
#define NO_NAKED_POINTERS 1
#define POSIX_SIGNALS 1

#define HAS_C99_FLOAT_OPS 1
#define HAS_DIRENT 1
#define HAS_FCHMOD 1
#define HAS_GETCWD 1
#define HAS_GETGROUPS 1
#define HAS_GETHOSTNAME 1
#define HAS_GETRUSAGE 1
#define HAS_GETTIMEOFDAY 1
#define HAS_INET_ATON 1
#define HAS_INITGROUPS 1
#define HAS_IPV6 1
#define HAS_LOCALE 1
#define HAS_LOCALE_H 1
#define HAS_LOCKF 1
#define HAS_MKFIFO 1
#define HAS_MKSTEMP 1
#define HAS_MKTIME 1
#define HAS_MMAP 1
#define HAS_NANOSLEEP 1
#define HAS_NICE 1
#define HAS_POSIX_MONOTONIC_CLOCK 1
#define HAS_POSIX_SPAWN 1
#define HAS_PUTENV 1
#define HAS_PWRITE 1
#define HAS_REALPATH 1
#define HAS_REWINDDIR 1
#define HAS_SELECT 1
#define HAS_SETENV_UNSETENV 1
#define HAS_SETGROUPS 1
#define HAS_SETITIMER 1
#define HAS_SETSID 1
#define HAS_SIGWAIT 1
#define HAS_SOCKETS 1
#define HAS_SOCKLEN_T 1
#define HAS_STDINT_H 1
#define HAS_SYMLINK 1
#define HAS_SYSTEM 1
#define HAS_SYS_MMAN_H 1
#define HAS_SYS_SELECT_H 1
#define HAS_TERMIOS 1
#define HAS_TIMES 1
#define HAS_TRUNCATE 1
#define HAS_UNAME 1
#define HAS_UNISTD 1
#define HAS_UTIME 1
#define HAS_UTIMES 1
#define HAS_WAIT4 1
#define HAS_WAITPID 1
#ifdef __linux__
#define HAS_ACCEPT4 1
#define HAS_DUP3 1
#define HAS_EXECVPE 1
#define HAS_NANOSECOND_STAT 1
#define HAS_PIPE2 1
#define HAS_SECURE_GETENV 1
#define HAS_GETHOSTBYADDR_R 8
#define HAS_GETHOSTBYNAME_R 6
#endif

#ifndef CAML_NAME_SPACE
#define CAML_NAME_SPACE
#endif

/* The most fields that caml_alloc_small takes. */
#define Max_young_wosize 256
#define Page_size 4096
#define Cache_line_bsize 64

#define Caml_inline static inline

#endif
