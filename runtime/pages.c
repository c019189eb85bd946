/* Reserves address space, and advises the system on the pages behind it. */
#include "pages.h"
#include "run.h"
#include <sys/mman.h>
#include <unistd.h>

static void *map(size_t bytes) {
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  return mmap(NULL, bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
}

size_t mlc_pages_physical_bytes(void) {
  return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
}

size_t mlc_pages_available(size_t wanted) {
  for (size_t bytes = wanted; bytes >= MIB; bytes -= bytes / 16) {
    void *trial = map(bytes);
    if (trial != MAP_FAILED) {
      munmap(trial, bytes);
      return bytes;
    }
  }
  return 0;
}

char *mlc_pages_reserve(size_t bytes) {
  void *start = map(bytes + HUGE_PAGE_BYTES);
  if (start == MAP_FAILED) mlc_exit_fatally("Out_of_memory");
  return (char *)round_up((uintptr_t)start, HUGE_PAGE_BYTES);
}

static void advise(void *start, void *end, int advice) {
  uintptr_t first = round_up((uintptr_t)start, PAGE_BYTES);
  uintptr_t last = round_down((uintptr_t)end, PAGE_BYTES);
  if (first < last) madvise((void *)first, last - first, advice);
}

void mlc_pages_prefer_huge(void *start, void *end) {
#ifdef MADV_HUGEPAGE
  advise(start, end, MADV_HUGEPAGE);
#else
  (void)start, (void)end;
#endif
}

void mlc_pages_release(void *start, void *end) { advise(start, end, MADV_DONTNEED); }
