/* Compression, by the system's libzstd. It is loaded when a program asks for it, so that no other
   program needs it, and neither does building mlc. */
#include "marshal.h"
#include <dlfcn.h>
#include <stdlib.h>

#ifdef __APPLE__
#define LIBRARY "libzstd.1.dylib"
#else
#define LIBRARY "libzstd.so.1"
#endif

/* As zstd.h has ZSTD_inBuffer, ZSTD_outBuffer and ZSTD_EndDirective. */
typedef struct {
  const void *bytes;
  size_t size, position;
} stream;

enum { GO_ON = 0, END = 2 };

static struct {
  void *(*createCCtx)(void);
  size_t (*freeCCtx)(void *context);
  size_t (*compressBound)(size_t length);
  size_t (*compressStream2)(void *context, stream *output, stream *input, int directive);
  size_t (*decompress)(void *output, size_t room, const void *input, size_t length);
} zstd;

/* As in OCaml, the length is not announced, since that would change the bytes. */
static uint8_t *compress(const uint8_t *items, size_t length, size_t *stored_length) {
  size_t room = zstd.compressBound(length);
  uint8_t *stored = malloc(room);
  void *context = zstd.createCCtx();
  stream input = {items, length, 0}, output = {stored, room, 0};
  bool is_done = stored && context;
  if (is_done) zstd.compressStream2(context, &output, &input, GO_ON);
  is_done = is_done && zstd.compressStream2(context, &output, &input, END) == 0;
  zstd.freeCCtx(context);
  *stored_length = output.position;
  if (is_done) return stored;
  free(stored);
  return NULL;
}

static bool expand(uint8_t *items, size_t length, const uint8_t *stored, size_t stored_length) {
  return zstd.decompress(items, length, stored, stored_length) == length;
}

#define FIND(name) (*(void **)&zstd.name = dlsym(library, "ZSTD_" #name))

bool mlc_marshal_load_zstd(void) {
  void *library = dlopen(LIBRARY, RTLD_NOW);
  bool is_found = library && FIND(createCCtx) && FIND(freeCCtx) && FIND(compressBound) &&
                  FIND(compressStream2) && FIND(decompress);
  if (is_found) mlc_marshal_codec = (marshal_codec){compress, expand};
  return is_found;
}
