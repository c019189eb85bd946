/* Bigarrays and files: channels, descriptors and mappings. */
#include "../unix/unix.h"
#include "bigarray.h"
#include <sys/mman.h>
#include <sys/stat.h>

static char *byte_at(value block, int64_t index) { return (char *)Caml_ba_data_val(block) + index; }

int64_t mlc_value_bigarray_input(int64_t channel, value block, int64_t start, int64_t length) {
  return mlc_input_raw(channel, byte_at(block, start), length);
}

bool mlc_value_bigarray_output(int64_t channel, value block, int64_t start, int64_t length) {
  return mlc_output_raw(channel, byte_at(block, start), length);
}

int64_t mlc_value_bigarray_read(int64_t descriptor, value block, int64_t start, int64_t length) {
  char *place = byte_at(block, start);
  return or_error(BLOCKING(read(descriptor, place, length)));
}

int64_t mlc_value_bigarray_write(int64_t descriptor, value block, int64_t start, int64_t length) {
  const char *place = byte_at(block, start);
  return or_error(BLOCKING(write(descriptor, place, length)));
}

int64_t mlc_unix_file_size(int64_t descriptor) {
  struct stat status;
  return fstat(descriptor, &status) < 0 ? -errno : status.st_size;
}

/* Writing the last byte never shortens a file that another process has just made longer. Shared
   memory takes no such write. */
int64_t mlc_unix_grow_file(int64_t descriptor, int64_t size) {
  if (pwrite(descriptor, "", 1, size - 1) >= 0) return 0;
  return errno == ESPIPE ? or_error(ftruncate(descriptor, size)) : -errno;
}

/* The array, or an error's number as an ML int. */
value mlc_value_bigarray_map(int64_t descriptor, int64_t position, bool is_shared, int64_t flags,
                             value dimensions) {
  intnat sizes[CAML_BA_MAX_NUM_DIMS];
  int rank = read_sizes(dimensions, sizes);
  size_t bytes, before = (size_t)position % (size_t)sysconf(_SC_PAGESIZE);
  if (!mlc_bigarray_measure(flags, rank, sizes, &bytes)) return Val_long(-ENOMEM);
  char *data = NULL;
  if (bytes > 0) {
    data = mmap(NULL, before + bytes, PROT_READ | PROT_WRITE, is_shared ? MAP_SHARED : MAP_PRIVATE,
                descriptor, position - before);
    if (data == MAP_FAILED) return Val_long(-errno);
    data += before;
  }
  return mlc_bigarray_new(flags | CAML_BA_MAPPED_FILE, rank, data, sizes);
}
