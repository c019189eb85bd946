/* Passes control, and one value, from the running fiber to another. mlc_fiber.ml is the other side.

   The assembly saves the registers that a call must keep, asks mlc_fiber_choose where to go, and
   restores those of the other fiber. So a suspended fiber has no frame of C's, whose contents might
   not survive a move. It ends with a jump, since the processor would mispredict every return. */
#include "fiber.h"

#ifdef __APPLE__
#define SYMBOL(name) "_" #name
#else
#define SYMBOL(name) #name
#endif

#ifdef __x86_64__

/* A word of padding, six registers, and the return address. A new fiber has one more above them. */
enum { RETURN_SLOT = 7, FRAME_WORDS = 8, FIRST_FRAME_WORDS = 9 };

__asm__(".pushsection .text\n"
        ".globl " SYMBOL(mlc_value_fiber_switch) "\n"
        ".p2align 4\n" SYMBOL(mlc_value_fiber_switch) ":\n"
        "  push %rbp\n  push %rbx\n  push %r12\n  push %r13\n  push %r14\n  push %r15\n"
        "  push %rax\n"
        "  mov %rsp, %rcx\n"
        "  call " SYMBOL(mlc_fiber_choose) "\n"
        "  lea 8(%rax), %rsp\n"
        "  mov %rdx, %rax\n"
        /* A new fiber takes the result as its argument. */
        "  mov %rdx, %rdi\n"
        "  pop %r15\n  pop %r14\n  pop %r13\n  pop %r12\n  pop %rbx\n  pop %rbp\n"
        "  pop %rcx\n  jmp *%rcx\n"
        ".popsection\n");

void mlc_fiber_relink(fiber *moved, word distance) { (void)moved, (void)distance; }

#else

/* The frame pointer, the return address, ten registers and eight floats. */
enum { RETURN_SLOT = 1, FRAME_WORDS = 20, FIRST_FRAME_WORDS = 20 };

#define EACH_PAIR(move)                                                                            \
  move " x29, x30, [sp]\n" move " x19, x20, [sp, 16]\n" move " x21, x22, [sp, 32]\n"               \
  move " x23, x24, [sp, 48]\n" move " x25, x26, [sp, 64]\n" move " x27, x28, [sp, 80]\n"           \
  move " d8, d9, [sp, 96]\n" move " d10, d11, [sp, 112]\n" move " d12, d13, [sp, 128]\n"           \
  move " d14, d15, [sp, 144]\n"

__asm__(".text\n"
        ".globl " SYMBOL(mlc_value_fiber_switch) "\n"
        ".p2align 4\n" SYMBOL(mlc_value_fiber_switch) ":\n"
        "  sub sp, sp, 160\n" EACH_PAIR("  stp")
        "  mov x3, sp\n"
        "  bl " SYMBOL(mlc_fiber_choose) "\n"
        "  mov sp, x0\n"
        "  mov x0, x1\n" EACH_PAIR("  ldp")
        "  add sp, sp, 160\n"
        "  br x30\n");

/* Each saved frame pointer leads to the next. The outermost is 0. */
void mlc_fiber_relink(fiber *moved, word distance) {
  for (word *link = moved->top; *link; link = (word *)*link) *link += distance;
}

#endif

/* The library ends a fiber with a switch, so this never returns, which ThreadSanitizer's own
   stack of calls could not follow. */
__attribute__((no_sanitize("thread"))) static void begin(word task) {
  mlc_entry *entry = mlc_running_fiber->entry;
  leave_runtime();
  entry(task);
  __builtin_trap();
}

void mlc_fiber_prepare(fiber *beginner) {
  beginner->top = memset(beginner->base - FIRST_FRAME_WORDS, 0, FIRST_FRAME_WORDS * sizeof(word));
  beginner->top[RETURN_SLOT] = (word)begin;
}

typedef struct {
  word *top;
  word result;
} arrival;

void mlc_fiber_note_stop(fiber *stopped, word *top) {
  stopped->top = top;
  stopped->last_return = top + RETURN_SLOT;
  stopped->last_frame = top + FRAME_WORDS;
}

/* A fiber that has no parent, or that a stub has called back, carries on, with `otherwise` for its
   result. */
__attribute__((always_inline)) static inline arrival choose(word target, word message,
                                                            word otherwise, word *top) {
  fiber *from = mlc_running_fiber, *to;
  if (target % 2 == 0) {
    to = adopt_fiber(from, (word *)target);
  } else {
    to = from->parent;
    if (unlikely(!to || mlc_c_state.callbacks)) return (arrival){top, otherwise};
    size_t words = from->base - top;
    mlc_fiber_words += words - from->counted_words;
    from->counted_words = words;
  }
  if (unlikely(mlc_running_program->callback)) {
    mlc_fiber_save_calls(from);
    mlc_fiber_load_calls(to);
  }
  mlc_fiber_note_stop(from, top);
  /* This code still runs on the stack of `from`, so that must not be handed out yet. */
  if (unlikely(!to->limit)) mlc_fiber_lodge(to);
  if (unlikely(to->sites)) {
    from->trace_depth = mlc_trace_depth;
    mlc_trace_stack = to->sites;
    mlc_trace_depth = to->trace_depth;
  }
  release_fiber(from);
  if (unlikely(target == FIBER_FINISH)) {
    from->handle[1] = 0;
    mlc_fiber_free(from);
  }
  note_running(to);
  mlc_running_fiber = to;
  mlc_stack_limit = to->limit;
  return (arrival){to->top, message};
}

__attribute__((noinline)) static arrival choose_among_threads(word target, word message,
                                                              word otherwise, word *top) {
  const fiber *to = mlc_threads->switch_fibers(target, top);
  return to ? (arrival){to->top, message} : choose(target, message, otherwise, top);
}

__attribute__((used)) arrival mlc_fiber_choose(word target, word message, word otherwise,
                                               word *top) {
  if (unlikely(mlc_threads)) return choose_among_threads(target, message, otherwise, top);
  return choose(target, message, otherwise, top);
}

#define HANDLE_HEADER                                                                              \
  (HEADER_FIBER | MLC_HEADER_ARRAY | sizeof(word) << MLC_SIZE_SHIFT | MLC_HEADER_SPECIALISED |     \
   MLC_ABSTRACT_TAG)

/* The first message that the fiber is sent becomes the argument of `entry`. */
word *mlc_value_fiber_create(mlc_entry *entry) {
  if (mlc_have_fibers_grown()) mlc_collect(COLLECT_MAJOR);
  word *handle = mlc_nursery_allocate(3) + 1;
  fiber *beginner = mlc_fiber_allocate();
  beginner->entry = entry;
  handle[HEADER] = HANDLE_HEADER;
  handle[0] = 2;
  handle[1] = (word)beginner;
  return handle;
}
