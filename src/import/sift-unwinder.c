#include "import/sift-unwinder.h"

#include "import/sift-frame-table.h"
#include "unwind/sift-signal-frame.h"

/* More than a record can hold or a stack dump can yield, unless unwind tables lead in a circle. */
#define MAX_DEPTH 16384
/* Frame-pointer chains are full of unmapped addresses. They all become this one frame. */
#define UNKNOWN_FRAME 0
#define TRUNCATED_FRAME 1
/* Of kernel.perf_event_max_stack, which a recording does not hold. */
#define DEFAULT_CHAIN_LIMIT 127
/* More than the kernel puts between a signal's handler and what it interrupts, if they share a stack. */
#define MAX_SIGNAL_FRAME_SIZE 65536

#define N_RECENT_MAPS 8

typedef struct
{
  SiftMap map; /* or a gap */
  gboolean is_mapped;
  const SiftJit *jit; /* if it is anonymous */
} Region;

/* One version of an address space, with the places in it that were met last. */
typedef struct
{
  guint32 version;
  guint n_met;
  Region regions[N_RECENT_MAPS];
  const Region *last;
} Space;

struct _SiftUnwinder
{
  const SiftIndex *index;
  const char *arch_name;
  const SiftPerfDeferred *deferred;
  SiftObjects *objects;

  SiftFrameTable frames;
  SiftInterner *stacks;
  GPtrArray *rules[SIFT_N_ARCHES]; /* by frame; NULL until it is needed */
  gboolean may_sign_addresses;

  /* What the last sample's registers were looked up by, and the result. */
  guint64 regs_abi;
  guint64 regs_mask;
  const SiftArch *arch;

  /* The sample at hand. */
  Space user_space;
  Space kernel_space;
  Space no_space;
  guint64 time_ns;
  SiftMode leaf_mode;
  gboolean awaits_leaf;
  guint32 depth;
  guint32 words[1 + MAX_DEPTH + 1]; /* its SiftStackEnd, its frames, and the mark of a cut */
};

static void
enter_space (Space *space, guint32 version)
{
  static const Region nowhere;

  if (space->last != NULL && space->version == version)
    return;
  space->version = version;
  space->n_met = 0;
  space->last = &nowhere;
}

SiftUnwinder *
sift_unwinder_new (const SiftIndex *index, const SiftPerfDeferred *deferred, SiftObjects *objects)
{
  SiftUnwinder *self = g_new0 (SiftUnwinder, 1);
  const SiftArch *native = sift_arch_find (sift_objects_get_arch (objects), PERF_SAMPLE_REGS_ABI_64, 0);

  self->index = index;
  self->arch_name = sift_objects_get_arch (objects);
  self->deferred = deferred;
  self->objects = objects;
  sift_frame_table_init (&self->frames);
  enter_space (&self->no_space, 0);
  self->stacks = sift_interner_new ();
  for (guint i = 0; i < SIFT_N_ARCHES; i++)
    self->rules[i] = g_ptr_array_new ();
  self->may_sign_addresses = native != NULL && native->id == SIFT_ARCH_AARCH64;
  sift_frame_table_add (&self->frames, (SiftFrameKey){ 0 });
  sift_frame_table_add (&self->frames, (SiftFrameKey){ .role = SIFT_FRAME_TRUNCATED });
  return self;
}

void
sift_unwinder_free (SiftUnwinder *self)
{
  sift_frame_table_clear (&self->frames);
  g_clear_pointer (&self->stacks, sift_interner_free);
  for (guint i = 0; i < SIFT_N_ARCHES; i++)
    g_ptr_array_unref (self->rules[i]);
  g_free (self);
}

static inline gboolean
holds (const Region *region, guint64 addr)
{
  return addr - region->map.start < region->map.end - region->map.start;
}

static const Region *
find_region (SiftUnwinder *self, Space *space, guint64 addr)
{
  Region *region;

  for (guint i = 0; i < MIN (space->n_met, N_RECENT_MAPS); i++)
    if (holds (&space->regions[i], addr))
      return &space->regions[i];
  region = &space->regions[space->n_met++ % N_RECENT_MAPS];
  region->is_mapped = sift_address_spaces_find (self->index->spaces, space->version, addr, &region->map);
  region->jit = sift_index_get_binary (self->index, region->map.binary)->kind == SIFT_BINARY_ANONYMOUS
                    ? sift_objects_get_jit (self->objects, region->map.binary)
                    : NULL;
  return region;
}

static inline guint32
find_frame (SiftUnwinder *self, Space *space, guint64 runtime_addr, SiftFrameRole role)
{
  /* A call can be the last instruction of its function or map, so a caller is where the call is. */
  guint64 addr = runtime_addr - (role == SIFT_FRAME_CALL ? 1 : 0);
  const Region *region = space->last;
  SiftFrameKey key;

  if (!holds (region, addr))
    region = space->last = find_region (self, space, addr);
  if (!region->map.is_executable || region->map.binary == 0)
    return UNKNOWN_FRAME;
  key = (SiftFrameKey){ addr - region->map.start + region->map.file_offset, region->map.binary, role };
  if (G_UNLIKELY (region->jit != NULL))
    key.file_offset = sift_jit_find_offset (region->jit, addr, self->time_ns);
  return sift_frame_table_add (&self->frames, key);
}

/* AArch64 keeps a return address's signature above the bits of an address. How many those are is not
 * recorded, but with too many, the address lies in no map. */
static guint32
find_signed_caller (SiftUnwinder *self, guint64 *addr)
{
  static const guint8 widths[] = { 52, 48, 47, 42, 39, 36 };

  for (gsize i = 0; i < G_N_ELEMENTS (widths) && !(*addr >> 55 & 1); i++)
    {
      guint64 plain = *addr & (((guint64) 1 << widths[i]) - 1);
      guint32 frame = find_frame (self, &self->user_space, plain, SIFT_FRAME_CALL);

      if (self->user_space.last->is_mapped)
        {
          *addr = plain;
          return frame;
        }
    }
  return UNKNOWN_FRAME;
}

/* The frame of a return address in user space. Takes the signature off @addr. */
static inline guint32
find_caller (SiftUnwinder *self, guint64 *addr)
{
  guint32 frame = find_frame (self, &self->user_space, *addr, SIFT_FRAME_CALL);

  return G_UNLIKELY (!self->user_space.last->is_mapped) && self->may_sign_addresses
             ? find_signed_caller (self, addr)
             : frame;
}

static inline const SiftFrameKey *
get_key (const SiftUnwinder *self, guint32 frame)
{
  return sift_array_at (self->frames.keys, SiftFrameKey, frame);
}

static inline const SiftRule *
get_rule (SiftUnwinder *self, const SiftArch *arch, guint32 frame)
{
  GPtrArray *rules = self->rules[arch->id];

  if (G_UNLIKELY (frame >= rules->len))
    g_ptr_array_set_size (rules, (int) frame + 1024);
  if (G_UNLIKELY (rules->pdata[frame] == NULL))
    {
      const SiftFrameKey *key = get_key (self, frame);

      rules->pdata[frame] = (gpointer) sift_objects_find_rule (
          self->objects, arch, key->binary,
          key->file_offset | (key->role == SIFT_FRAME_CALL ? SIFT_OFFSET_IS_OF_CALLER : 0));
    }
  return rules->pdata[frame];
}

static inline void
push (SiftUnwinder *self, guint32 frame)
{
  if (self->depth < MAX_DEPTH)
    self->words[++self->depth] = frame;
}

static Space *
get_space (SiftUnwinder *self, SiftMode mode)
{
  if (mode == SIFT_MODE_OTHER)
    return &self->no_space;
  return mode == SIFT_MODE_KERNEL ? &self->kernel_space : &self->user_space;
}

/* With precise events, chains and registers are of the interrupt, which comes a little after the sampled
 * instruction and may even find the CPU in the kernel. So the sampled address stands in for their leaf. */
static inline void
push_after_leaf (SiftUnwinder *self, guint32 frame, SiftMode mode)
{
  if (self->awaits_leaf && mode == SIFT_MODE_KERNEL && self->leaf_mode == SIFT_MODE_USER)
    return;
  if (!self->awaits_leaf || mode != self->leaf_mode)
    push (self, frame);
  self->awaits_leaf = FALSE;
}

/* A chain of frame pointers skips the caller of a function that has no frame record at the moment. On AArch64
 * perf samples the link register to make up for that. @rest is the chain after @leaf. */
static void
add_caller_from_lr (SiftUnwinder *self, const SiftPerfSample *sample, guint32 leaf, SiftCursor rest)
{
  guint64 next = sift_cursor_u64 (&rest);
  SiftMachine machine;
  guint32 caller;
  guint64 lr;

  sift_machine_init (&machine, self->arch, self->regs_mask, sample->regs, sift_cursor_make (NULL, 0, FALSE));
  if (!sift_machine_get_register (&machine, self->arch->lr, &lr) ||
      !get_rule (self, self->arch, leaf)->has_caller_in_lr)
    return;
  caller = find_caller (self, &lr);
  /* Android's tools add it themselves. */
  if (caller != UNKNOWN_FRAME && caller != find_caller (self, &next))
    push (self, caller);
}

/* Adds the chain that the kernel recorded, with at most @n_user_frames of its user part. Returns whether it
 * is as long as the kernel allows. */
static gboolean
add_callchain (SiftUnwinder *self, const SiftPerfSample *sample, guint n_user_frames)
{
  SiftCursor chain = sample->callchain;
  SiftMode mode = self->leaf_mode;
  gboolean is_first = TRUE;
  guint64 length = 0;

  while (sift_cursor_remaining (&chain) > 0)
    {
      guint64 addr = sift_cursor_u64 (&chain);

      if (addr == SIFT_CONTEXT_USER_DEFERRED && chain.end == sample->callchain.end)
        {
          chain = sift_perf_deferred_find (self->deferred, sample->tid, sift_cursor_u64 (&chain));
          mode = SIFT_MODE_USER;
          length = 0;
          is_first = TRUE;
        }
      else if (addr >= PERF_CONTEXT_MAX)
        {
          mode = addr == PERF_CONTEXT_KERNEL ? SIFT_MODE_KERNEL
                 : addr == PERF_CONTEXT_USER ? SIFT_MODE_USER
                                             : SIFT_MODE_OTHER;
          is_first = TRUE;
        }
      else if (mode != SIFT_MODE_USER || n_user_frames > 0)
        {
          guint32 frame = mode == SIFT_MODE_USER && !is_first
                              ? find_caller (self, &addr)
                              : find_frame (self, get_space (self, mode), addr,
                                            is_first ? SIFT_FRAME_EXACT : SIFT_FRAME_KERNEL_CALLER);

          push_after_leaf (self, frame, mode);
          n_user_frames -= mode == SIFT_MODE_USER;
          if (is_first && mode == SIFT_MODE_USER && n_user_frames > 0 && self->arch != NULL &&
              self->arch->id == SIFT_ARCH_AARCH64)
            add_caller_from_lr (self, sample, frame, chain);
          is_first = FALSE;
          length++;
        }
    }
  return length ==
         (sample->attr->sample_max_stack != 0 ? sample->attr->sample_max_stack : DEFAULT_CHAIN_LIMIT);
}

/* With --call-graph lbr, each branch is a call that has not returned. */
static void
add_branch_callers (SiftUnwinder *self, SiftCursor branches)
{
  while (sift_cursor_remaining (&branches) > 0)
    {
      push (self, find_frame (self, &self->user_space, sift_cursor_u64 (&branches), SIFT_FRAME_EXACT));
      sift_cursor_consume_array (&branches, 2, sizeof (guint64));
    }
}

/* The frame that @machine is in after @step. */
static inline guint32
find_next (SiftUnwinder *self, SiftMachine *machine, SiftStep step)
{
  guint64 *pc = &machine->registers[machine->arch->pc];

  *pc &= machine->arch->pc_mask;
  return step == SIFT_STEP_RETURNED ? find_caller (self, pc)
                                    : find_frame (self, &self->user_space, *pc, SIFT_FRAME_EXACT);
}

static gboolean
is_return_address (SiftUnwinder *self, const SiftArch *arch, guint64 addr)
{
  guint64 plain = addr & arch->pc_mask;
  guint32 frame = find_caller (self, &plain);

  return frame != UNKNOWN_FRAME && get_rule (self, arch, frame)->can_be_returned_to;
}

/* Fails a step that has led where no function returns to. */
static SiftStep
check (SiftUnwinder *self, const SiftMachine *machine, SiftStep step)
{
  SiftMachine trial;

  if (step != SIFT_STEP_RETURNED ||
      is_return_address (self, machine->arch, machine->registers[machine->arch->pc]))
    return step;
  trial = *machine;
  return sift_signal_frame_leave (&trial) ? step : SIFT_STEP_FAILED;
}

/* If a function keeps no frame pointer, the register is an outer function's, and following it would skip
 * callers. Their return addresses then lie below it. */
static gboolean
seems_to_keep_frame_pointer (SiftUnwinder *self, SiftMachine *machine)
{
  const SiftArch *arch = machine->arch;
  guint64 fp, word;

  if (arch->id == SIFT_ARCH_ARM || sift_machine_get_register (machine, arch->lr, &word) ||
      !sift_machine_get_register (machine, arch->fp, &fp))
    return FALSE;
  for (guint64 addr = machine->registers[arch->sp]; addr < fp; addr += arch->word_size)
    if (!sift_machine_read_word (machine, addr, &word) || is_return_address (self, arch, word))
      return FALSE;
  return TRUE;
}

static gboolean
is_in_missing_binary (const SiftUnwinder *self, guint32 frame, const SiftRule *rule)
{
  return rule->kind == SIFT_RULE_NO_CODE &&
         sift_index_get_binary (self->index, get_key (self, frame)->binary)->kind != SIFT_BINARY_ANONYMOUS;
}

/* The kernel's own trampolines are in the vdso or, on ARM, in a page that no file holds. */
static gboolean
may_be_trampoline (const SiftUnwinder *self, guint32 frame)
{
  const SiftBinary *binary = sift_index_get_binary (self->index, get_key (self, frame)->binary);

  return binary->kind != SIFT_BINARY_ANONYMOUS &&
         (binary->kind != SIFT_BINARY_FILE || *sift_index_get_text (self->index, binary->path) == '[');
}

/* Leaves a frame that no table describes. */
static SiftStep
guess (SiftUnwinder *self, SiftMachine *machine, guint32 frame, const SiftRule *rule)
{
  SiftMachine before = *machine;
  SiftStep step;
  guint64 fp;

  if (rule->kind == SIFT_RULE_INFERRED)
    {
      step = check (self, machine, sift_rule_apply (rule, machine));
      /* A zero that was only inferred to be a return address is no sign of a root. */
      if (step == SIFT_STEP_RETURNED || (step == SIFT_STEP_FAILED && machine->ran_past_stack))
        return step;
      *machine = before;
    }
  else if (rule->kind == SIFT_RULE_NO_CODE && may_be_trampoline (self, frame) &&
           sift_signal_frame_leave (machine))
    return SIFT_STEP_INTERRUPTED;

  /* Without the code, the only sign of a root is that start-up code clears the frame pointer. */
  if (is_in_missing_binary (self, frame, rule) && get_key (self, frame)->role == SIFT_FRAME_CALL &&
      sift_machine_get_register (machine, machine->arch->fp, &fp) && fp == 0)
    return SIFT_STEP_ENDED;
  if (rule->kind == SIFT_RULE_NO_CODE || rule->may_be_interpreter ||
      seems_to_keep_frame_pointer (self, machine))
    return check (self, machine, sift_rule_follow_frame_pointer (machine));
  machine->ran_past_stack = FALSE;
  return SIFT_STEP_FAILED;
}

static SiftStackEnd
explain_failure (const SiftUnwinder *self,
                 const SiftMachine *machine,
                 guint32 frame,
                 const SiftRule *rule,
                 gboolean dump_is_full)
{
  if (rule->kind == SIFT_RULE_OTHER_STACK)
    return SIFT_STACK_END_OTHER_STACK;
  /* An unmapped address does not pass for a root, and has a notice of its own. */
  if (rule->is_at_start || frame == UNKNOWN_FRAME)
    return SIFT_STACK_END_NORMAL;
  /* In a missing binary the frame pointer may be anything, so the dump's size is not to blame. */
  if (is_in_missing_binary (self, frame, rule))
    return SIFT_STACK_END_NO_TABLES;
  if (machine->ran_past_stack && dump_is_full)
    return SIFT_STACK_END_OF_DUMP;
  if (sift_cursor_remaining (&machine->stack) == 0 ||
      (machine->ran_past_stack && rule->kind == SIFT_RULE_EXACT))
    return rule->is_in_exec ? SIFT_STACK_END_IN_EXEC : SIFT_STACK_END_NOT_COPIED;
  return SIFT_STACK_END_NO_TABLES;
}

/* Of a machine that a signal interrupted. The handler's frames all lie in the dump. */
static gboolean
has_left_stack (const SiftMachine *machine)
{
  return machine->registers[machine->arch->sp] - machine->stack_addr >
         sift_cursor_remaining (&machine->stack) + MAX_SIGNAL_FRAME_SIZE;
}

static SiftStackEnd
unwind (SiftUnwinder *self, SiftMachine *machine, gboolean dump_is_full)
{
  const SiftArch *arch = machine->arch;
  SiftStep step = SIFT_STEP_INTERRUPTED;
  gboolean was_guessed = FALSE;

  while (self->depth < MAX_DEPTH)
    {
      guint32 frame = find_next (self, machine, step);
      const SiftRule *rule = get_rule (self, arch, frame);

      push_after_leaf (
          self, G_UNLIKELY (rule->is_planted) ? find_next (self, machine, SIFT_STEP_INTERRUPTED) : frame,
          SIFT_MODE_USER);
      if (G_UNLIKELY (step == SIFT_STEP_INTERRUPTED) && has_left_stack (machine))
        return SIFT_STACK_END_OTHER_STACK;
      if (G_LIKELY (rule->kind < SIFT_RULE_INFERRED))
        {
          step = sift_rule_apply (rule, machine);
          /* A guess can give the right caller but the wrong stack pointer. */
          if (G_UNLIKELY (was_guessed))
            step = check (self, machine, step);
          was_guessed = FALSE;
        }
      else
        {
          step = guess (self, machine, frame, rule);
          was_guessed = TRUE;
        }

      if (step == SIFT_STEP_ENDED)
        return SIFT_STACK_END_NORMAL;
      if (step == SIFT_STEP_FAILED)
        return explain_failure (self, machine, frame, rule, dump_is_full);
    }
  return SIFT_STACK_END_NO_TABLES;
}

/* NULL if the sample has no registers, or those of an unknown architecture. */
static const SiftArch *
find_arch (SiftUnwinder *self, const SiftPerfSample *sample)
{
  if (sample->regs_abi != self->regs_abi || sample->attr->sample_regs_user != self->regs_mask)
    {
      self->regs_abi = sample->regs_abi;
      self->regs_mask = sample->attr->sample_regs_user;
      self->arch = sift_arch_find (self->arch_name, self->regs_abi, self->regs_mask);
      self->may_sign_addresses |= self->arch != NULL && self->arch->id == SIFT_ARCH_AARCH64;
    }
  return self->arch;
}

static SiftStackEnd
add_frames (SiftUnwinder *self, const SiftPerfSample *sample, SiftMode mode)
{
  const SiftPerfAttr *attr = sample->attr;
  gboolean has_dump = sample->regs_abi != 0 && attr->sample_type & PERF_SAMPLE_STACK_USER;
  const SiftArch *arch = find_arch (self, sample);
  gboolean has_branch_callers = (attr->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK) &&
                                sift_cursor_remaining (&sample->branches) > 0;
  gboolean dump_is_full = FALSE;
  gboolean chain_is_full;
  SiftMachine machine;
  gboolean can_unwind = has_dump && arch != NULL &&
                        sift_machine_init (&machine, arch, attr->sample_regs_user, sample->regs,
                                           sift_perf_sample_get_stack (sample, &dump_is_full));

  self->leaf_mode = mode;
  self->awaits_leaf = (attr->sample_type & PERF_SAMPLE_IP) != 0;
  if (self->awaits_leaf)
    push (self, find_frame (self, get_space (self, mode), sample->ip, SIFT_FRAME_EXACT));
  chain_is_full = add_callchain (self, sample, can_unwind ? 0 : has_branch_callers ? 1 : MAX_DEPTH);

  if (can_unwind)
    return unwind (self, &machine, dump_is_full);
  if (has_branch_callers)
    add_branch_callers (self, sample->branches);
  /* A chain that has strayed from the frame pointers can run on for ever. */
  else if (chain_is_full && self->words[self->depth] != UNKNOWN_FRAME)
    return SIFT_STACK_END_OF_CHAIN;
  return has_dump ? SIFT_STACK_END_UNKNOWN_ARCH : SIFT_STACK_END_NORMAL;
}

static void
queue_stack (SiftUnwinder *self, guint32 *stack)
{
  sift_interner_queue (self->stacks, self->words, (1 + (gsize) self->depth) * sizeof *self->words, stack);
}

static void
enter_row (SiftUnwinder *self, guint32 row)
{
  self->time_ns = self->index->rows.time_ns[row];
  enter_space (&self->user_space, self->index->rows.space[row]);
  enter_space (&self->kernel_space, sift_index_get_kernel_space (self->index, self->time_ns));
}

void
sift_unwinder_add_sample (SiftUnwinder *self, const SiftPerfSample *sample, guint32 row, guint32 *stack)
{
  enter_row (self, row);
  self->depth = 0;
  self->words[0] = add_frames (self, sample, self->index->rows.mode[row]);
  if (self->words[0] != SIFT_STACK_END_NORMAL)
    self->words[++self->depth] = TRUNCATED_FRAME;
  queue_stack (self, stack);
}

void
sift_unwinder_flush (SiftUnwinder *self)
{
  sift_interner_flush (self->stacks);
}

/* The sample's mode says nothing about either end of a branch. */
static guint32
find_branch_end (SiftUnwinder *self, guint64 addr)
{
  guint32 frame = addr != 0 ? find_frame (self, &self->user_space, addr, SIFT_FRAME_EXACT) : UNKNOWN_FRAME;

  return frame != UNKNOWN_FRAME || addr == 0 ? frame
                                             : find_frame (self, &self->kernel_space, addr, SIFT_FRAME_EXACT);
}

void
sift_unwinder_add_branches (SiftUnwinder *self, guint32 row, guint32 *branch_frames)
{
  SiftBranchRun run = sift_index_get_branches_of (self->index, row);

  enter_row (self, row);
  for (gsize i = run.first; i < run.first + run.count; i++)
    {
      branch_frames[2 * i] =
          find_branch_end (self, g_array_index (self->index->branches, SiftBranch, i).from);
      branch_frames[2 * i + 1] =
          find_branch_end (self, g_array_index (self->index->branches, SiftBranch, i).to);
    }
}

guint32 *
sift_unwinder_absorb (SiftUnwinder *self, const SiftUnwinder *other)
{
  guint32 n_frames = other->frames.keys->len;
  guint32 n_stacks = sift_interner_get_count (other->stacks);
  g_autofree guint32 *frame_ids = g_new (guint32, n_frames);
  guint32 *stack_ids = g_new (guint32, (gsize) n_stacks + 1);

  for (guint32 i = 0; i < n_frames; i++)
    frame_ids[i] = sift_frame_table_add (&self->frames, *get_key (other, i));
  for (guint32 i = 0; i < n_stacks; i++)
    {
      gsize size;
      const guint32 *words = sift_interner_get (other->stacks, i, &size);

      self->words[0] = words[0];
      self->depth = (guint32) (size / sizeof *words) - 1;
      for (guint32 j = 1; j <= self->depth; j++)
        self->words[j] = frame_ids[words[j]];
      queue_stack (self, &stack_ids[i]);
    }
  sift_unwinder_flush (self);
  return stack_ids;
}

const GArray *
sift_unwinder_get_frames (const SiftUnwinder *self)
{
  return self->frames.keys;
}

SiftInterner *
sift_unwinder_steal_stacks (SiftUnwinder *self)
{
  return g_steal_pointer (&self->stacks);
}
