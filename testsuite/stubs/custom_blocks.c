#include <caml/alloc.h>
#include <caml/custom.h>
#include <caml/fail.h>
#include <caml/hash.h>
#include <caml/memory.h>

#define Number(v) (*(double *)Data_custom_val(v))

static long finalised;
static void finalise(value block) { finalised++; }

static double number_in(value v) { return Is_long(v) ? Long_val(v) : Number(v); }

static int compare(value left, value right) {
  double a = number_in(left), b = number_in(right);
  if (a == 666) caml_failwith("unlucky");
  if (a != a || b != b) caml_compare_unordered = 1;
  return a < b ? -5 : a > b ? 5 : 0;
}

static intnat hash(value block) {
  uint32_t mixed = caml_hash_mix_double(caml_hash_mix_intnat(1, -7), Number(block));
  return caml_hash_mix_int64(caml_hash_mix_float(mixed, Number(block)), -3);
}

static struct custom_operations numbers = {"number", NULL, compare, hash, NULL, NULL, compare, NULL};
static struct custom_operations opaque = {"opaque", finalise};

value number(value x) {
  double contents = Double_val(x);
  value block = caml_alloc_custom(&numbers, sizeof contents, 0, 1);
  Number(block) = contents;
  return block;
}

value resource(value bytes) { return caml_alloc_custom_mem(&opaque, 1, Long_val(bytes)); }
value old_resource(value unit) { return caml_alloc_final(1, finalise, 0, 1); }
value count_finalised(value unit) { return Val_long(finalised); }
