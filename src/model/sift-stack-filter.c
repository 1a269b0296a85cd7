#include "model/sift-stack-filter.h"

#include "model/sift-sieve.h"

/* Answers are kept in tables that start as all zeros. */
enum
{
  UNASKED,
  NO,
  YES
};

/* One flag's items, or one item of a flag that wants them all, and where to look for them. */
typedef struct
{
  SiftKey key;
  SiftSense sense;
  SiftScope scope;
  SiftSieve *sieve;
  guint8 *of_subject; /* by function, or by the text of a source file */
  guint8 *of_frame;
} Question;

struct _SiftStackFilter
{
  const SiftIndex *index;
  const SiftStackSet *stacks;
  gboolean counts_branches;
  GArray *of_samples; /* Questions, in the order of their keys */
  GArray *of_branches;
  guint8 *of_stack;
};

static void
clear_question (gpointer data)
{
  Question *question = data;

  sift_sieve_free (question->sieve);
  g_free (question->of_subject);
  g_free (question->of_frame);
}

/* Takes @sieve, which may be NULL. */
static void
add_question (SiftStackFilter *self, SiftKey key, SiftSense sense, SiftScope scope, SiftSieve *sieve)
{
  const SiftInterner *subjects = key == SIFT_KEY_SRCFILE ? self->stacks->strings : self->stacks->functions;

  if (sieve != NULL)
    sift_array_add (sift_scope_is_of_branch (scope) ? self->of_branches : self->of_samples,
                    &(Question){ key, sense, scope, sieve,
                                 g_new0 (guint8, (gsize) sift_interner_get_count (subjects) + 1),
                                 g_new0 (guint8, (gsize) self->stacks->frames->len + 1) });
}

/* In a report by branches, --dsos and --symbols ask about the ends that the keys of their kind show. */
static guint
find_scopes (const SiftKeyInfo *key, const GArray *branch_keys)
{
  gboolean may_move = key->scope == SIFT_SCOPE_FRAME && key->type != SIFT_KEY_TYPE_NAME;
  guint scopes = 0;

  for (guint i = 0; branch_keys != NULL && may_move && i < branch_keys->len; i++)
    {
      const SiftKeyInfo *shown = sift_key_get_info (g_array_index (branch_keys, SiftKey, i));

      if (shown->type == (key->type == SIFT_KEY_TYPE_BINARY ? SIFT_KEY_TYPE_BINARY : SIFT_KEY_TYPE_FUNCTION))
        scopes |= 1U << shown->scope;
    }
  return scopes != 0 ? scopes : 1U << key->scope;
}

static void
add_questions (SiftStackFilter *self,
               SiftFilter *filter,
               SiftKey key,
               SiftSense sense,
               const GArray *branch_keys)
{
  const SiftKeyInfo *info = sift_key_get_info (key);

  for (guint i = 0; info->wants_all && i < sift_filter_get_n_terms (filter); i++)
    if (sift_filter_get_term (filter, i)->key == key && sift_filter_get_term (filter, i)->sense == sense)
      add_question (self, key, sense, info->scope,
                    sift_sieve_new_for_term (sift_filter_get_term (filter, i)));
  for (SiftScope scope = 0; !info->wants_all && scope <= SIFT_SCOPE_STACK; scope++)
    if (find_scopes (info, branch_keys) >> scope & 1)
      add_question (self, key, sense, scope, sift_sieve_new (filter, key, sense));
}

SiftStackFilter *
sift_stack_filter_new (SiftFilter *filter,
                       const SiftIndex *index,
                       const SiftStackSet *stacks,
                       const GArray *branch_keys)
{
  SiftStackFilter *self = g_new (SiftStackFilter, 1);

  *self = (SiftStackFilter){ index,
                             stacks,
                             branch_keys != NULL,
                             sift_array_new (Question),
                             sift_array_new (Question),
                             g_new0 (guint8, (gsize) sift_interner_get_count (stacks->stacks) + 1) };
  g_array_set_clear_func (self->of_samples, clear_question);
  g_array_set_clear_func (self->of_branches, clear_question);
  for (SiftKey key = 0; key < SIFT_N_KEYS; key++)
    for (SiftSense sense = SIFT_KEEP; sense <= SIFT_EXCLUDE; sense++)
      if (sift_scope_needs_stacks (sift_key_get_info (key)->scope))
        add_questions (self, filter, key, sense, branch_keys);
  return self;
}

void
sift_stack_filter_free (SiftStackFilter *self)
{
  g_array_unref (self->of_samples);
  g_array_unref (self->of_branches);
  g_free (self->of_stack);
  g_free (self);
}

static gboolean
ask_function (const SiftStackFilter *self, const Question *question, guint32 function)
{
  if (question->of_subject[function] == UNASKED)
    {
      SiftKeyValue value = sift_key_get_of_function (question->key, self->index, self->stacks,
                                                     sift_stack_set_get_function (self->stacks, function));

      question->of_subject[function] = sift_sieve_matches (question->sieve, &value) ? YES : NO;
    }
  return question->of_subject[function] == YES;
}

static gboolean
ask_file (const SiftStackFilter *self, const Question *question, guint32 site)
{
  guint32 file = sift_stack_set_get_site (self->stacks, site)->file;

  if (question->of_subject[file] == UNASKED)
    {
      SiftKeyValue value = sift_key_get_info (question->key)->get (self->index, self->stacks, site);

      question->of_subject[file] = sift_sieve_matches (question->sieve, &value) ? YES : NO;
    }
  return question->of_subject[file] == YES;
}

/* Inlined functions count only for questions about the whole stack, but the source file is the innermost. */
static gboolean
ask_frame (const SiftStackFilter *self, const Question *question, guint32 frame)
{
  if (question->key == SIFT_KEY_SRCFILE)
    return ask_file (self, question, sift_stack_set_get_frame (self->stacks, frame)->site);
  if (question->of_frame[frame] != UNASKED)
    return question->of_frame[frame] == YES;
  question->of_frame[frame] = NO;
  for (guint32 id = sift_stack_set_get_frame (self->stacks, frame)->site; id != SIFT_NONE;)
    {
      const SiftSite *site = sift_stack_set_get_site (self->stacks, id);

      id = site->inlined_at;
      if ((id == SIFT_NONE || question->scope == SIFT_SCOPE_STACK) &&
          ask_function (self, question, site->function))
        question->of_frame[frame] = YES;
    }
  return question->of_frame[frame] == YES;
}

static gboolean
ask_stack (const SiftStackFilter *self, const Question *question, SiftStack stack)
{
  for (guint32 i = 0; i < (question->scope == SIFT_SCOPE_STACK ? stack.depth : MIN (stack.depth, 1)); i++)
    if (ask_frame (self, question, stack.frames[i]))
      return TRUE;
  return FALSE;
}

static gboolean
admits_stack (const SiftStackFilter *self, SiftStack stack)
{
  const Question *questions = (const Question *) self->of_samples->data;

  for (guint i = 0; i < self->of_samples->len;)
    {
      const Question *first = &questions[i];
      gboolean matches = TRUE;

      for (;
           i < self->of_samples->len && questions[i].key == first->key && questions[i].sense == first->sense;
           i++)
        matches = matches && ask_stack (self, &questions[i], stack);
      if (matches != (first->sense == SIFT_KEEP))
        return FALSE;
    }
  return TRUE;
}

/* Whether the branch answers every question that keeps, or any that excludes. */
static gboolean
ask_branch (const SiftStackFilter *self, gsize branch, SiftSense sense)
{
  for (guint i = 0; i < self->of_branches->len; i++)
    {
      const Question *question = sift_array_at (self->of_branches, Question, i);
      guint32 frame = self->stacks->branch_frames[2 * branch + (question->scope == SIFT_SCOPE_BRANCH_TO)];

      if (question->sense == sense && ask_frame (self, question, frame) != (sense == SIFT_KEEP))
        return sense != SIFT_KEEP;
    }
  return sense == SIFT_KEEP;
}

/* Where samples are counted, one excluded branch drops its sample. So a flag and its opposite part the whole
 * in either case. */
static gboolean
admits_branches (const SiftStackFilter *self, SiftBranchRun run, guint8 *admits_branch)
{
  gboolean has_kept = !self->counts_branches;

  for (guint i = 0; i < self->of_branches->len; i++)
    has_kept = has_kept && g_array_index (self->of_branches, Question, i).sense != SIFT_KEEP;
  for (gsize branch = run.first; branch < run.first + run.count; branch++)
    {
      gboolean is_excluded = ask_branch (self, branch, SIFT_EXCLUDE);
      gboolean is_kept = !is_excluded && ask_branch (self, branch, SIFT_KEEP);

      if (self->counts_branches)
        admits_branch[branch] = (guint8) is_kept;
      else if (is_excluded)
        return FALSE;
      has_kept = has_kept || is_kept;
    }
  return has_kept;
}

gboolean
sift_stack_filter_admits (SiftStackFilter *self, guint32 row, guint8 *admits_branch)
{
  guint32 stack;

  if (row == SIFT_NONE)
    return admits_stack (self, (SiftStack){ 0 }) &&
           admits_branches (self, (SiftBranchRun){ 0 }, admits_branch);
  stack = self->stacks->stack_of_row[row];
  if (self->of_stack[stack] == UNASKED)
    self->of_stack[stack] = admits_stack (self, sift_stack_set_get_stack (self->stacks, stack)) ? YES : NO;
  return self->of_stack[stack] == YES &&
         ((self->of_branches->len == 0 && !self->counts_branches) ||
          admits_branches (self, sift_index_get_branches_of (self->index, row), admits_branch));
}
