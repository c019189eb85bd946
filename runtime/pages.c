/* Reserves address space, and advises the system on the pages behind it. */
#include "pages.h"
#include "clock.h"
#include "run.h"
#include <sys/mman.h>
#include <unistd.h>

/* A huge page usually takes 0.1 ms, against 0.9 ms for as many small ones. It took 3 ms in a
   virtual machine whose host had reclaimed it, and is also slow if the kernel must first compact
   memory. */
#define SLOW_HUGE_PAGE_NANOSECONDS 1000000

#ifndef MADV_HUGEPAGE
#define MADV_HUGEPAGE MADV_NORMAL
#define MADV_NOHUGEPAGE MADV_NORMAL
#endif

char *mlc_pages_map(size_t bytes) {
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  void *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
  return start == MAP_FAILED ? NULL : start;
}

size_t mlc_pages_physical_bytes(void) {
  return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
}

size_t mlc_pages_available(size_t wanted) {
  for (size_t bytes = wanted; bytes >= MIB; bytes -= bytes / 16) {
    void *trial = mlc_pages_map(bytes);
    if (trial) {
      munmap(trial, bytes);
      return bytes;
    }
  }
  return 0;
}

char *mlc_pages_reserve(size_t bytes) {
  void *start = mlc_pages_map(bytes + HUGE_PAGE_BYTES);
  if (!start) mlc_exit_fatally("Out_of_memory");
  return (char *)round_up((uintptr_t)start, HUGE_PAGE_BYTES);
}

static void advise(void *start, void *end, int advice) {
  uintptr_t first = round_up((uintptr_t)start, PAGE_BYTES);
  uintptr_t last = round_down((uintptr_t)end, PAGE_BYTES);
  if (first < last) madvise((void *)first, last - first, advice);
}

void mlc_pages_prefer_huge(void *start, void *end) { advise(start, end, MADV_HUGEPAGE); }

void mlc_pages_prefer_small(void *start, void *end) { advise(start, end, MADV_NOHUGEPAGE); }

bool mlc_pages_try_huge(char *start, char *end) {
  /* The whole process's time would count the work of other domains too. */
  int64_t before = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
  *(volatile char *)start = 0;
  if (nanoseconds(CLOCK_THREAD_CPUTIME_ID) - before < SLOW_HUGE_PAGE_NANOSECONDS) return true;
  mlc_pages_prefer_small(start + HUGE_PAGE_BYTES, end);
  return false;
}

void mlc_pages_release(void *start, void *end) { advise(start, end, MADV_DONTNEED); }
