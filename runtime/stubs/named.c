/* The values and exceptions that the module Callback gives names to. */
#include "stubs.h"

enum { BUCKET_COUNT = 256 };

/* It is never freed or moved, since C keeps the address of its contents. */
typedef struct entry {
  value contents;
  /* For the constructor of an exception, one that has been made with it. Otherwise 0. */
  value sample;
  struct entry *next, *next_with_sample;
  char name[];
} entry;

static entry *buckets[BUCKET_COUNT], *with_samples;

/* The link that leads to the entry, or that would. */
static entry **link_to(const char *name) {
  unsigned hash = 0;
  for (const char *letter = name; *letter; letter++) hash = hash * 31 + *letter;
  entry **link = &buckets[hash % BUCKET_COUNT];
  while (*link && strcmp((*link)->name, name) != 0) link = &(*link)->next;
  return link;
}

static entry *set(const char *name, value contents) {
  entry **link = link_to(name);
  if (!*link) {
    *link = calloc(1, sizeof(entry) + strlen(name) + 1);
    if (!*link) mlc_raise_out_of_memory();
    strcpy((*link)->name, name);
    caml_register_generational_global_root(&(*link)->contents);
  }
  caml_modify_generational_global_root(&(*link)->contents, contents);
  return *link;
}

void mlc_value_register(value name, value contents) { set(String_val(name), contents); }

/* An exception with no arguments is its own constructor. Any other has that as its first field, in
   a program that has stubs. */
void mlc_value_register_exception(value name, value exception) {
  bool has_arguments = mlc_running_program->callback && header_pointers(Hd_val(exception)) > 1;
  entry *named = set(String_val(name), has_arguments ? Field(exception, 0) : exception);
  if (!has_arguments) return;
  if (!named->sample) {
    named->next_with_sample = with_samples;
    with_samples = named;
    caml_register_generational_global_root(&named->sample);
  }
  caml_modify_generational_global_root(&named->sample, exception);
}

const value *mlc_sample_exception(value constructor) {
  for (const entry *named = with_samples; named; named = named->next_with_sample)
    if (Field(named->sample, 0) == constructor) return &named->sample;
  return NULL;
}

const value *caml_named_value(const char *name) {
  const entry *named = *link_to(name);
  return named ? &named->contents : NULL;
}

void caml_iterate_named_values(caml_named_action visit) {
  for (int bucket = 0; bucket < BUCKET_COUNT; bucket++)
    for (entry *named = buckets[bucket]; named; named = named->next)
      visit(&named->contents, named->name);
}

const value *mlc_library_root(const char *name) {
  const value *contents = caml_named_value(name);
  if (!contents) caml_fatal_error("C needs %s, but no [@@noalloc] stub may use that", name);
  return contents;
}
