/* The pool of stacks on which fibers run. A suspended fiber stays in its stack until another needs
   that. Its frames are then copied out, and later into whichever stack is free:

     stacks    | A | B | C |     resume D     | D | B | C |
     copies      D   E              =>          A   E

   So a switch between a few fibers copies nothing, and a million fibers take no more room than
   their frames do. Frames can move because the compiler lets them hold no address of their own. */
#include "fiber.h"
#include <stdlib.h>

/* Each takes three pages or more, with its page tables. */
enum { USUAL_STACKS = 256, STACKS_IN_LITTLE_ROOM = 8 };
/* The system allows about 65,000 mappings, and a stack takes two. */
enum { MOST_STACKS = 16384 };
/* A deeper fiber keeps its stack, since copying it at each switch could take quadratic time. */
#define DEEPEST_COPIED_WORDS WORDS(16 * KIB)
/* Stacks start at different offsets, so as not to compete for the same sets of the caches. */
#define STAGGER_BYTES (4 * KIB + 320)

static vector all_stacks, free_stacks;

static size_t usual_stacks(void) {
  return mlc_spare_bytes == SIZE_MAX ? USUAL_STACKS : STACKS_IN_LITTLE_ROOM;
}

static pooled_stack *create_stack(void) {
  if (all_stacks.length == MOST_STACKS) return NULL;
  size_t stagger = all_stacks.length % USUAL_STACKS * STAGGER_BYTES;
  stack_range room = mlc_stack_map(smaller(mlc_stack_bytes, mlc_spare_bytes / 32) + stagger);
  pooled_stack *stack = room.base ? malloc(sizeof *stack) : NULL;
  if (!stack) return NULL;
  *stack = (pooled_stack){(word *)(room.base - stagger), room.limit, mlc_trace_create_stack(), NULL};
  vector_push(&all_stacks, (word)stack);
  return stack;
}

static size_t depth(const fiber *guest) { return guest->base - guest->top; }

static void move_frames(fiber *guest, word *base) {
  word distance = (word)base - (word)guest->base;
  guest->top = memcpy(base - depth(guest), guest->top, depth(guest) * sizeof(word));
  guest->base = base;
  guest->last_return = (word *)((word)guest->last_return + distance);
  guest->last_frame = (word *)((word)guest->last_frame + distance);
  mlc_fiber_relink(guest, distance);
}

static size_t site_bytes(const fiber *guest) {
  return smaller(guest->trace_depth, 2 * MLC_TRACE_DEPTH) * sizeof *guest->sites;
}

static void move_sites(fiber *guest, uint32_t *sites) {
  if (guest->sites) memcpy(sites, guest->sites, site_bytes(guest));
  guest->sites = sites;
}

/* The copy holds its frames, and then its sites. */
static void evict(fiber *guest) {
  word *copy = malloc(depth(guest) * sizeof(word) + site_bytes(guest));
  if (!copy) mlc_exit_fatally("Out_of_memory");
  move_frames(guest, copy + depth(guest));
  if (guest->sites) move_sites(guest, (uint32_t *)guest->base);
  guest->stack = NULL;
  guest->limit = NULL;
}

/* Tries the next few stacks in turn. None of them is free. */
static pooled_stack *take_from_tenant(size_t attempts, size_t deepest) {
  static size_t next;
  while (attempts-- > 0) {
    if (++next >= all_stacks.length) next = 0;
    pooled_stack *stack = (pooled_stack *)all_stacks.items[next];
    fiber *tenant = stack->tenant;
    if (mlc_threads ? !claim_fiber(tenant) : tenant->is_running) continue;
    bool can_move = !tenant->callbacks && depth(tenant) <= deepest;
    if (can_move) evict(tenant);
    release_fiber(tenant);
    if (can_move) return stack;
  }
  return NULL;
}

static pooled_stack *find_stack(void) {
  if (free_stacks.length > 0) return (pooled_stack *)vector_pop(&free_stacks);
  pooled_stack *stack = NULL;
  if (all_stacks.length >= usual_stacks())
    stack = take_from_tenant(usual_stacks(), DEEPEST_COPIED_WORDS);
  if (!stack) stack = create_stack();
  if (!stack) stack = take_from_tenant(all_stacks.length, SIZE_MAX);
  if (!stack) mlc_exit_fatally("Out_of_memory");
  return stack;
}

void mlc_fiber_lodge(fiber *guest) {
  pooled_stack *stack = find_stack();
  stack->tenant = guest;
  guest->stack = stack;
  guest->limit = stack->limit;
  move_sites(guest, stack->sites);
  word *copy = guest->top;
  if (copy) {
    move_frames(guest, stack->base);
    free(copy);
  } else {
    guest->base = stack->base;
    mlc_fiber_prepare(guest);
  }
}

void mlc_fiber_vacate(fiber *guest) {
  if (guest->stack)
    vector_push(&free_stacks, (word)guest->stack);
  else
    free(guest->top);
}
