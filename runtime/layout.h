/* The layout of objects. build.rs turns each #define here into a Rust constant, so every value
   is a plain number. docs/runtime.md explains them. */
#ifndef MLC_LAYOUT_H
#define MLC_LAYOUT_H

/* A pointer names an object's header. Any smaller word in a pointer field is a constant
   constructor, or 0 in a field that is not in use. */
#define MLC_SMALLEST_ADDRESS 4096

/* Header bits 0 to 3. Bits 0 and 1, like bits 56 to 63, are the collector's and start as 0. */
#define MLC_HEADER_STATIC 4
#define MLC_HEADER_ARRAY 8

/* How many pointers come first in a block, or in each element of an array. */
#define MLC_POINTERS_SHIFT 4
/* A block's size in words, header included, or the size of an array's element in bytes. */
#define MLC_SIZE_SHIFT 14
#define MLC_COUNT_MASK 1023
/* 32 bits that name the constructor, or the function of a closure. */
#define MLC_TAG_SHIFT 24

/* An array is its header, its length as an ML int (2n), then its elements, padded to a whole word.
   One-byte elements, as in strings, are followed by at least one zero byte. */
#define MLC_ARRAY_LENGTH_OFFSET 8
#define MLC_ARRAY_DATA_OFFSET 16

/* The most bytes that generated code asks of the nursery at once. */
#define MLC_LARGEST_INLINE_ALLOCATION 8192

#endif
