#include "import/sift-unwinder.h"

/* More than a record can hold or a stack dump can yield, unless unwind tables lead in a circle. */
#define MAX_DEPTH 16384
/* Frame-pointer chains are full of unmapped addresses. They all become this one frame. */
#define UNKNOWN_FRAME 0
#define TRUNCATED_FRAME 1

struct _SiftUnwinder
{
  const SiftIndex *index;
  const char *arch_name;
  const SiftPerfDeferred *deferred;
  SiftObjects *objects;

  SiftInterner *frames;
  SiftInterner *stacks;
  SiftInterner *rule_store;
  GPtrArray *rules; /* by frame; NULL until it is needed */

  /* The sample at hand. */
  guint32 user_space;
  guint32 kernel_space;
  const SiftMap *last_map;
  guint32 last_map_space;
  const SiftJit *last_jit; /* if the last map is anonymous */
  guint64 time_ns;
  SiftMode leaf_mode;
  gboolean awaits_leaf;
  guint32 depth;
  guint32 words[1 + MAX_DEPTH + 1]; /* its SiftStackEnd, its frames, and the mark of a cut */
};

SiftUnwinder *
sift_unwinder_new (const SiftIndex *index, const SiftPerfDeferred *deferred, SiftObjects *objects)
{
  SiftUnwinder *self = g_new0 (SiftUnwinder, 1);

  self->index = index;
  self->arch_name = sift_objects_get_arch (objects);
  self->deferred = deferred;
  self->objects = objects;
  self->frames = sift_interner_new ();
  self->stacks = sift_interner_new ();
  self->rule_store = sift_interner_new ();
  self->rules = g_ptr_array_new ();
  sift_interner_add (self->frames, &(SiftFrameKey){ 0 }, sizeof (SiftFrameKey));
  sift_interner_add (self->frames, &(SiftFrameKey){ .role = SIFT_FRAME_TRUNCATED }, sizeof (SiftFrameKey));
  return self;
}

void
sift_unwinder_free (SiftUnwinder *self)
{
  sift_interner_free (self->frames);
  g_clear_pointer (&self->stacks, sift_interner_free);
  sift_interner_free (self->rule_store);
  g_ptr_array_unref (self->rules);
  g_free (self);
}

static void
find_map (SiftUnwinder *self, guint32 space, guint64 addr)
{
  const SiftMap *map = sift_address_spaces_find (self->index->spaces, space, addr);

  self->last_map = map;
  self->last_map_space = space;
  self->last_jit =
      map != NULL && sift_index_get_binary (self->index, map->binary)->kind == SIFT_BINARY_ANONYMOUS
          ? sift_objects_get_jit (self->objects, map->binary)
          : NULL;
}

static inline guint32
find_frame (SiftUnwinder *self, guint32 space, guint64 runtime_addr, SiftFrameRole role)
{
  /* A call can be the last instruction of its function or map, so a caller is where the call is. */
  guint64 addr = runtime_addr - (role == SIFT_FRAME_CALL ? 1 : 0);
  const SiftMap *map = self->last_map;
  SiftFrameKey key;

  if (map == NULL || space != self->last_map_space || addr < map->start || addr >= map->end)
    find_map (self, space, addr);
  if ((map = self->last_map) == NULL || !map->is_executable || map->binary == 0)
    return UNKNOWN_FRAME;
  key = (SiftFrameKey){ addr - map->start + map->file_offset, map->binary, role };
  if (G_UNLIKELY (self->last_jit != NULL))
    key.file_offset = sift_jit_find_offset (self->last_jit, addr, self->time_ns);
  return sift_interner_add (self->frames, &key, sizeof key);
}

static inline void
push (SiftUnwinder *self, guint32 frame)
{
  if (self->depth < MAX_DEPTH)
    self->words[++self->depth] = frame;
}

static guint32
get_space (const SiftUnwinder *self, SiftMode mode)
{
  if (mode == SIFT_MODE_OTHER)
    return 0;
  return mode == SIFT_MODE_KERNEL ? self->kernel_space : self->user_space;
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

/* Adds the chain that the kernel recorded, with at most @n_user_frames of its user part. */
static void
add_callchain (SiftUnwinder *self, const SiftPerfSample *sample, guint n_user_frames)
{
  SiftCursor chain = sample->callchain;
  SiftMode mode = self->leaf_mode;
  gboolean is_first = TRUE;

  while (sift_cursor_remaining (&chain) > 0)
    {
      guint64 addr = sift_cursor_u64 (&chain);

      if (addr == SIFT_CONTEXT_USER_DEFERRED && chain.end == sample->callchain.end)
        {
          chain = sift_perf_deferred_find (self->deferred, sample->tid, sift_cursor_u64 (&chain));
          mode = SIFT_MODE_USER;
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
          SiftFrameRole role = is_first                 ? SIFT_FRAME_EXACT
                               : mode == SIFT_MODE_USER ? SIFT_FRAME_CALL
                                                        : SIFT_FRAME_KERNEL_CALLER;

          push_after_leaf (self, find_frame (self, get_space (self, mode), addr, role), mode);
          n_user_frames -= mode == SIFT_MODE_USER;
          is_first = FALSE;
        }
    }
}

/* With --call-graph lbr, each branch is a call that has not returned. */
static void
add_branch_callers (SiftUnwinder *self, SiftCursor branches)
{
  while (sift_cursor_remaining (&branches) > 0)
    {
      push (self, find_frame (self, self->user_space, sift_cursor_u64 (&branches), SIFT_FRAME_EXACT));
      sift_cursor_consume_array (&branches, 2, sizeof (guint64));
    }
}

static inline const SiftRule *
get_rule (SiftUnwinder *self, const SiftArch *arch, guint32 frame)
{
  if (G_UNLIKELY (frame >= self->rules->len))
    g_ptr_array_set_size (self->rules, (int) frame + 1024);
  if (G_UNLIKELY (self->rules->pdata[frame] == NULL))
    {
      const SiftFrameKey *key = sift_interner_get (self->frames, frame, NULL);

      self->rules->pdata[frame] = (gpointer) sift_objects_find_rule (self->objects, self->rule_store, arch,
                                                                     key->binary, key->file_offset);
    }
  return self->rules->pdata[frame];
}

static SiftStackEnd
unwind (SiftUnwinder *self, SiftMachine *machine, gboolean dump_is_full)
{
  const SiftArch *arch = machine->arch;
  SiftStep step = SIFT_STEP_INTERRUPTED;

  while (step != SIFT_STEP_ENDED && self->depth < MAX_DEPTH)
    {
      guint32 frame = find_frame (self, self->user_space, machine->registers[arch->pc],
                                  step == SIFT_STEP_INTERRUPTED ? SIFT_FRAME_EXACT : SIFT_FRAME_CALL);

      if (frame == UNKNOWN_FRAME && step == SIFT_STEP_GUESSED)
        break;
      push_after_leaf (self, frame, SIFT_MODE_USER);
      step = sift_rule_apply (get_rule (self, arch, frame), machine);
    }
  return machine->ran_past_stack && dump_is_full ? SIFT_STACK_END_OF_DUMP : SIFT_STACK_END_NORMAL;
}

static SiftStackEnd
add_frames (SiftUnwinder *self, const SiftPerfSample *sample, SiftMode mode)
{
  const SiftPerfAttr *attr = sample->attr;
  gboolean has_dump = sample->regs_abi != 0 && attr->sample_type & PERF_SAMPLE_STACK_USER;
  const SiftArch *arch =
      has_dump ? sift_arch_find (self->arch_name, sample->regs_abi, attr->sample_regs_user) : NULL;
  gboolean has_branch_callers = (attr->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK) &&
                                sift_cursor_remaining (&sample->branches) > 0;
  gboolean dump_is_full = FALSE;
  SiftMachine machine;
  gboolean can_unwind =
      arch != NULL && sift_machine_init (&machine, arch, attr->sample_regs_user, sample->regs,
                                         sift_perf_sample_get_stack (sample, &dump_is_full));

  self->leaf_mode = mode;
  self->awaits_leaf = (attr->sample_type & PERF_SAMPLE_IP) != 0;
  if (self->awaits_leaf)
    push (self, find_frame (self, get_space (self, mode), sample->ip, SIFT_FRAME_EXACT));
  add_callchain (self, sample, can_unwind ? 0 : has_branch_callers ? 1 : MAX_DEPTH);

  if (can_unwind)
    return unwind (self, &machine, dump_is_full);
  if (has_branch_callers)
    add_branch_callers (self, sample->branches);
  return has_dump ? SIFT_STACK_END_UNKNOWN_ARCH : SIFT_STACK_END_NORMAL;
}

static guint32
intern_stack (SiftUnwinder *self)
{
  return sift_interner_add (self->stacks, self->words, (1 + (gsize) self->depth) * sizeof *self->words);
}

static void
enter_row (SiftUnwinder *self, guint32 row)
{
  self->time_ns = self->index->rows.time_ns[row];
  self->user_space = self->index->rows.space[row];
  self->kernel_space = sift_index_get_kernel_space (self->index, self->time_ns);
}

guint32
sift_unwinder_add_sample (SiftUnwinder *self, const SiftPerfSample *sample, guint32 row)
{
  enter_row (self, row);
  self->depth = 0;
  self->words[0] = add_frames (self, sample, self->index->rows.mode[row]);
  if (self->words[0] != SIFT_STACK_END_NORMAL && self->words[0] != SIFT_STACK_END_UNKNOWN_ARCH)
    self->words[++self->depth] = TRUNCATED_FRAME;
  return intern_stack (self);
}

/* The sample's mode says nothing about either end of a branch. */
static guint32
find_branch_end (SiftUnwinder *self, guint64 addr)
{
  guint32 frame = addr != 0 ? find_frame (self, self->user_space, addr, SIFT_FRAME_EXACT) : UNKNOWN_FRAME;

  return frame != UNKNOWN_FRAME || addr == 0 ? frame
                                             : find_frame (self, self->kernel_space, addr, SIFT_FRAME_EXACT);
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
  guint32 n_frames = sift_interner_get_count (other->frames);
  guint32 n_stacks = sift_interner_get_count (other->stacks);
  g_autofree guint32 *frame_ids = g_new (guint32, n_frames);
  guint32 *stack_ids = g_new (guint32, (gsize) n_stacks + 1);

  for (guint32 i = 0; i < n_frames; i++)
    frame_ids[i] =
        sift_interner_add (self->frames, sift_interner_get (other->frames, i, NULL), sizeof (SiftFrameKey));
  for (guint32 i = 0; i < n_stacks; i++)
    {
      gsize size;
      const guint32 *words = sift_interner_get (other->stacks, i, &size);

      self->words[0] = words[0];
      self->depth = (guint32) (size / sizeof *words) - 1;
      for (guint32 j = 1; j <= self->depth; j++)
        self->words[j] = frame_ids[words[j]];
      stack_ids[i] = intern_stack (self);
    }
  return stack_ids;
}

const SiftInterner *
sift_unwinder_get_frames (const SiftUnwinder *self)
{
  return self->frames;
}

SiftInterner *
sift_unwinder_steal_stacks (SiftUnwinder *self)
{
  return g_steal_pointer (&self->stacks);
}
