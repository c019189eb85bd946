/* MD5, as Digest computes it. */
#ifndef CAML_MD5_H
#define CAML_MD5_H

#include "mlvalues.h"

CAMLextern void caml_md5_block(unsigned char digest[16], void *bytes, uintnat length);

/* For a text that comes in parts. */
struct MD5Context {
  uint32_t state[4];
  uint32_t total[2];
  unsigned char waiting[64];
};

CAMLextern void caml_MD5Init(struct MD5Context *context);
CAMLextern void caml_MD5Update(struct MD5Context *context, unsigned char *bytes, uintnat length);
CAMLextern void caml_MD5Final(unsigned char digest[16], struct MD5Context *context);

#endif
