#include <caml/alloc.h>
#include <caml/custom.h>
#include <caml/intext.h>
#include <caml/memory.h>
#include <caml/mlvalues.h>
#include <string.h>

typedef struct { int16_t counts[3]; double scale; } sample;
#define Sample_val(v) ((sample *)Data_custom_val(v))

static void serialize(value block, uintnat *on_32_bits, uintnat *on_64_bits) {
  caml_serialize_block_2(Sample_val(block)->counts, 3);
  caml_serialize_float_8(Sample_val(block)->scale);
  *on_32_bits = *on_64_bits = sizeof(sample);
}

static uintnat deserialize(void *data) {
  sample *read = data;
  caml_deserialize_block_2(read->counts, 3);
  read->scale = caml_deserialize_float_8();
  if (read->scale < 0) caml_deserialize_error("negative scale");
  return sizeof(sample);
}

static const struct custom_fixed_length fixed = {sizeof(sample), sizeof(sample)};
static struct custom_operations kinds[] = {
    {.identifier = "test.sized", .serialize = serialize, .deserialize = deserialize},
    {.identifier = "test.fixed", .serialize = serialize, .deserialize = deserialize, .fixed_length = &fixed},
    {.identifier = "test.opaque"},
};

value sample_make(value kind, value scale) {
  sample contents = {{1, -2, 300}, Double_val(scale)};
  caml_register_custom_operations(&kinds[Int_val(kind)]);
  value block = caml_alloc_custom(&kinds[Int_val(kind)], sizeof(sample), 0, 1);
  *Sample_val(block) = contents;
  return block;
}

value sample_total(value block) {
  sample *it = Sample_val(block);
  return caml_copy_double((it->counts[0] + it->counts[1] + it->counts[2]) * it->scale);
}

value copy_through_malloc(value root) {
  char *bytes;
  intnat length;
  caml_output_value_to_malloc(root, Val_emptylist, &bytes, &length);
  return caml_input_value_from_malloc(bytes, 0);
}

value copy_through_block(value root) {
  char bytes[64];
  return caml_input_value_from_block(bytes, caml_output_value_to_block(root, Val_emptylist, bytes, sizeof bytes));
}
