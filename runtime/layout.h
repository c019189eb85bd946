/* The layout of objects. build.rs turns each #define here into a Rust constant, so every value
   is a plain number. docs/runtime.md explains them. */
#ifndef MLC_LAYOUT_H
#define MLC_LAYOUT_H

/* A pointer names an object's first field, and the header is the word before that. A pointer field
   may also hold an odd word, which is a tagged int, or an even word below this, which is a constant
   constructor or a field that is not in use. */
#define MLC_SMALLEST_ADDRESS 4096

/* The lowest byte of every header is OCaml's tag. These are the ones that name no constructor. The
   collector reads no field of a uniform block whose tag is MLC_ABSTRACT_TAG or higher. */
#define MLC_LAZY_TAG 246
#define MLC_CLOSURE_TAG 247
#define MLC_OBJECT_TAG 248
#define MLC_EXTENSION_TAG 249
#define MLC_FORWARD_TAG 250
#define MLC_ABSTRACT_TAG 251
#define MLC_STRING_TAG 252
#define MLC_DOUBLE_TAG 253
#define MLC_DOUBLE_ARRAY_TAG 254
#define MLC_CUSTOM_TAG 255

/* The two bits that OCaml leaves to its collector. */
#define MLC_HEADER_STATIC 256
#define MLC_HEADER_SPECIALISED 512

/* The rest of a uniform block's header is its number of fields. */
#define MLC_FIELDS_SHIFT 10

/* A string is a uniform block with one more word before its header: its length in bytes, shifted
   like a number of fields, and this bit, which no header in the heap has. */
#define MLC_STRING_MARK 256

/* The rest of a specialised header, whose counts are short so that most headers fit in an
   instruction. First, how many pointers come first in the block, or in each element of the array. */
#define MLC_POINTERS_SHIFT 10
#define MLC_POINTERS_MASK 63
/* The block's size in words, header included, or the size of the array's element in bytes. */
#define MLC_SIZE_SHIFT 16
#define MLC_SIZE_MASK 127
/* An array's first field is its length as an ML int (2n). Its elements follow. */
#define MLC_HEADER_ARRAY 0x800000
/* 32 bits that name the constructor, or the function of a closure. */
#define MLC_TAG_SHIFT 24
/* A tag that needs only 8 of them leaves the other bytes to the block's bools, chars and enums. */
#define MLC_SPARE_SHIFT 32
#define MLC_SPARE_BYTES 3

/* A block that is too wide for those counts is an array of words with this for its pointers. Its
   first element is their true number, and its fields follow. */
#define MLC_WIDE_BLOCK 63

/* In the table of stack maps: a frame with no slot, or the size of the outermost. */
#define MLC_NO_SLOT 0xFFFFFFFF

/* The kinds of site that a backtrace tells from calls, which are 0. */
#define MLC_SITE_RAISE 1
#define MLC_SITE_RERAISE 2
#define MLC_SITE_UNTRACED_RAISE 3
/* The stack of sites has this many places, a power of two, and then a ring of as many. */
#define MLC_TRACE_DEPTH 0x100000

/* Offsets in mlc_thread_state, and the number of words that the program has there for itself. */
#define MLC_THREAD_HEAP_TOP 0
#define MLC_THREAD_HEAP_LIMIT 8
#define MLC_THREAD_STACK_LIMIT 16
#define MLC_THREAD_LAST_RETURN 24
#define MLC_THREAD_LAST_FRAME 32
#define MLC_THREAD_TRACE_STACK 40
#define MLC_THREAD_TRACE_DEPTH 48
#define MLC_THREAD_OWN 56
#define MLC_THREAD_OWN_WORDS 2048

#endif
