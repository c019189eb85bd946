/* Address space and physical pages, from the operating system. */
#ifndef MLC_PAGES_H
#define MLC_PAGES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)

/* A multiple of the page size on every target. */
#define PAGE_BYTES (64 * KIB)
#define HUGE_PAGE_BYTES (2 * MIB)

static inline size_t smaller(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t larger(size_t a, size_t b) { return a > b ? a : b; }
static inline size_t round_down(size_t size, size_t unit) { return size / unit * unit; }
static inline size_t round_up(size_t size, size_t unit) {
  return round_down(size + unit - 1, unit);
}

size_t mlc_pages_physical_bytes(void);

/* About the largest reservation, up to `wanted` bytes, that would succeed. */
size_t mlc_pages_available(size_t wanted);

/* Zeroed address space that costs nothing until it is touched, aligned to a huge page. Ends the
   program if there is none. */
char *mlc_pages_reserve(size_t bytes);

/* The same with no alignment, or NULL. */
char *mlc_pages_map(size_t bytes);

void mlc_pages_prefer_huge(void *start, void *end);
void mlc_pages_prefer_small(void *start, void *end);

/* Touches the huge page at `start`, which must hold nothing yet. If the system was slow to supply
   it, asks for small pages up to `end` and returns false. */
bool mlc_pages_try_huge(char *start, char *end);

/* Returns the whole pages in the range to the system. Their contents become unspecified. */
void mlc_pages_release(void *start, void *end);

#endif
