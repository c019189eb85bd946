/* Bit tables with one bit for each word of the heap. Ranges are half open. */
#ifndef MLC_BITMAP_H
#define MLC_BITMAP_H

#include "../object.h"
#include <string.h>

static inline bool bitmap_get(const uint64_t *bits, size_t index) {
  return bits[index / 64] >> index % 64 & 1;
}

static inline void bitmap_set(uint64_t *bits, size_t index) {
  bits[index / 64] |= 1ull << index % 64;
}

static inline void bitmap_clear(uint64_t *bits, size_t index) {
  bits[index / 64] &= ~(1ull << index % 64);
}

static inline void bitmap_fill_masked(uint64_t *cell, uint64_t mask, bool value) {
  *cell = value ? *cell | mask : *cell & ~mask;
}

static inline void bitmap_fill(uint64_t *bits, size_t start, size_t end, bool value) {
  if (start >= end) return;
  size_t first = start / 64, last = (end - 1) / 64;
  uint64_t head = ~0ull << start % 64, tail = ~0ull >> (63 - (end - 1) % 64);
  if (likely(first == last)) {
    bitmap_fill_masked(&bits[first], head & tail, value);
    return;
  }
  bitmap_fill_masked(&bits[first], head, value);
  if (last > first + 1)
    memset(&bits[first + 1], value ? 0xFF : 0, (last - first - 1) * sizeof *bits);
  bitmap_fill_masked(&bits[last], tail, value);
}

/* The first index in the range whose bit has this value, or `end`. */
static inline size_t bitmap_find(const uint64_t *bits, size_t start, size_t end, bool value) {
  if (start >= end) return end;
  uint64_t flip = value ? 0 : ~0ull;
  size_t cell = start / 64, last = (end - 1) / 64;
  uint64_t matches = (bits[cell] ^ flip) & ~0ull << start % 64;
  while (!matches) {
    if (cell == last) return end;
    matches = bits[++cell] ^ flip;
  }
  size_t found = cell * 64 + __builtin_ctzll(matches);
  return found < end ? found : end;
}

enum { GAP_BITS = 8 };

/* The first index in the range at which GAP_BITS clear bits start, or `end`. It passes any number of
   shorter gaps in one step, and may read one cell beyond the range. */
static inline size_t bitmap_find_gap(const uint64_t *bits, size_t start, size_t end) {
  uint64_t wanted = ~0ull << start % 64;
  for (size_t cell = start / 64; cell * 64 < end; cell++, wanted = ~0ull) {
    if (bits[cell] == ~0ull) continue;
    unsigned __int128 gaps = ~((unsigned __int128)bits[cell + 1] << 64 | bits[cell]);
    for (int length = 1; length < GAP_BITS; length *= 2) gaps &= gaps >> length;
    if (!(gaps & wanted)) continue;
    size_t found = cell * 64 + __builtin_ctzll(gaps & wanted);
    return found < end ? found : end;
  }
  return end;
}

static inline size_t bitmap_count(const uint64_t *bits, size_t start, size_t end) {
  size_t count = 0;
  while ((start = bitmap_find(bits, start, end, true)) < end) {
    size_t run_end = bitmap_find(bits, start, end, false);
    count += run_end - start;
    start = run_end;
  }
  return count;
}

#endif
