/* Records keep their places, times and ids. A child gets its maps as it did in the recording, through its
 * fork from a parent that is in the file only as a number. That way children share them, and perf looks for
 * the symbols of generated code under the same pid. */

#include "export/sift-perf-data-plan.h"

#include "perfdata/sift-perf-bpf.h"
#include "util/sift-sort.h"
#include "util/sift-text.h"

/* perf holds two rounds in memory. */
#define STEPS_PER_ROUND 1024

typedef struct
{
  const SiftLog *log;
  const SiftSelection *selection;
  SiftPlan *plan;
  GArray *steps;

  /* Sets of numbers. Nothing of their order may reach the file. */
  GHashTable *contexts;
  GHashTable *entries;
  GHashTable *walked_maps;
  GHashTable *bases;
  GHashTable *execs;
  GHashTable *threads; /* with samples or waits, or the main thread of one */
  GHashTable *heirs;   /* threads whose inherited name is needed → its entry */
  GHashTable *traced;  /* processes → the one up to which their lineage was last kept, plus 1 */
  GHashTable *waits;
} Planner;

#define THREAD(i) sift_log_get_thread (self->log, i)
#define ENTRY(i) sift_log_get_entry (self->log, i)

/* Whether @number is new to @set, and not SIFT_NONE. */
static gboolean
add_to (GHashTable *set, guint32 number)
{
  return number != SIFT_NONE && g_hash_table_add (set, GUINT_TO_POINTER (number));
}

static gboolean
is_in (GHashTable *set, guint32 number)
{
  return g_hash_table_contains (set, GUINT_TO_POINTER (number));
}

static SiftStep *
add_entry_step (Planner *self, SiftStepKind kind, guint32 entry)
{
  SiftStep step = { ENTRY (entry)->position, ENTRY (entry)->time_ns, .source = entry, .kind = kind };
  guint32 place = sift_array_add (self->steps, &step);

  return sift_array_at (self->steps, SiftStep, place);
}

static gboolean
keep (Planner *self, guint32 entry)
{
  if (!add_to (self->entries, entry))
    return FALSE;
  add_entry_step (self, SIFT_STEP_ENTRY, entry);
  return TRUE;
}

static void
keep_all (Planner *self, const GArray *entries)
{
  for (guint i = 0; i < entries->len; i++)
    keep (self, g_array_index (entries, guint32, i));
}

/* Those of @entries, which go by time, that the filter's times let through. */
static void
keep_in_spans (Planner *self, const GArray *entries)
{
  for (guint i = 0; entries != NULL && i < self->selection->spans->len; i++)
    {
      SiftSpan span = g_array_index (self->selection->spans, SiftSpan, i);
      const guint32 *list = (const guint32 *) entries->data;
      guint low = 0;

      for (guint high = entries->len; low < high;)
        if (ENTRY (list[low + (high - low) / 2])->time_ns < span.start_ns)
          low += (high - low) / 2 + 1;
        else
          high = low + (high - low) / 2;
      for (; low < entries->len && ENTRY (list[low])->time_ns <= span.end_ns; low++)
        keep (self, list[low]);
    }
}

/* A reader would take an earlier owner of the parent's id for the parent, unless it sees that born too. */
static void
keep_fork (Planner *self, guint32 thread)
{
  while (keep (self, THREAD (thread)->fork))
    {
      guint32 parent = THREAD (thread)->parent;

      thread = THREAD (thread)->parent_process;
      if (parent != SIFT_NONE && parent != thread && THREAD (parent)->follows_namesake)
        keep (self, THREAD (parent)->fork);
      if (thread == SIFT_NONE || !THREAD (thread)->follows_namesake)
        break;
    }
}

/* The forks through which @process has inherited @map. */
static void
keep_lineage (Planner *self, guint32 process, guint32 map)
{
  gpointer owner = GSIZE_TO_POINTER ((gsize) ENTRY (map)->thread + 1);

  /* Stopping at a way that was gone before also ends it in a file whose forks go round in a circle. */
  while (process != SIFT_NONE && g_hash_table_lookup (self->traced, GUINT_TO_POINTER (process)) != owner)
    {
      g_hash_table_insert (self->traced, GUINT_TO_POINTER (process), owner);
      keep_fork (self, process);
      process = process != ENTRY (map)->thread ? THREAD (process)->parent_process : SIFT_NONE;
    }
}

static void
keep_thread (Planner *self, guint32 thread, guint32 name)
{
  const SiftLogThread *info = THREAD (thread);
  const GArray *spans = self->selection->spans;

  if (name != SIFT_NONE && ENTRY (name)->thread == thread)
    keep (self, name);
  else if (name != SIFT_NONE)
    g_hash_table_insert (self->heirs, GUINT_TO_POINTER (thread), GUINT_TO_POINTER (name));
  if (!add_to (self->threads, thread))
    return;
  keep_fork (self, thread);
  keep_in_spans (self, info->remarks);
  if (info->exit != SIFT_NONE &&
      ENTRY (info->exit)->time_ns <= g_array_index (spans, SiftSpan, spans->len - 1).end_ns)
    keep (self, info->exit);
}

static void
keep_map (Planner *self, guint32 map)
{
  guint32 base = ENTRY (map)->base;

  keep (self, map);
  if (base != SIFT_NONE)
    keep_lineage (self, ENTRY (map)->thread, base);
  if (add_to (self->bases, base))
    for (guint32 segment = base; segment != SIFT_NONE; segment = ENTRY (segment)->next_segment)
      keep (self, segment);
}

/* A process's chains must come here from the oldest to the newest. */
static void
keep_chain (Planner *self, guint32 newest)
{
  for (guint32 entry = newest; add_to (self->walked_maps, entry); entry = ENTRY (entry)->previous)
    if (sift_log_get_record (self->log, entry).type == PERF_RECORD_COMM)
      add_to (self->execs, entry);
    else if (ENTRY (entry)->successor > newest)
      keep_map (self, entry);
}

static void
keep_context (Planner *self, guint32 id, GArray *chains)
{
  const SiftLogContext *context = sift_interner_get (self->log->contexts, id, NULL);
  guint32 process = THREAD (context->thread)->main_thread;
  gsize size;
  const guint32 *extras = sift_interner_get (self->log->lists, context->extras, &size);

  keep_thread (self, context->thread, context->name);
  keep_thread (self, process, context->process_name);
  if (context->newest_map != SIFT_NONE)
    {
      g_array_append_val (chains, context->newest_map);
      keep_lineage (self, process, ENTRY (context->newest_map)->first);
    }
  for (gsize i = 0; i < size / sizeof *extras; i++)
    {
      keep (self, extras[i]);
      if (ENTRY (extras[i])->thread != SIFT_NONE)
        keep_lineage (self, process, extras[i]);
      else
        keep (self, ENTRY (extras[i])->successor);
    }
}

static void
add_sample (Planner *self, guint32 row, SiftStepKind kind, guint64 time_ns)
{
  const SiftIndex *index = self->log->index;
  SiftPlan *plan = self->plan;

  sift_array_add (self->steps,
                  &(SiftStep){ index->rows.position[row], time_ns, .source = row, .kind = kind });
  add_to (self->contexts, self->log->rows[row].context);
  plan->first_sample_ns = MIN (plan->first_sample_ns, time_ns);
  plan->last_sample_ns = MAX (plan->last_sample_ns, time_ns);
  plan->has_guests |= index->rows.mode[row] == SIFT_MODE_OTHER;
  plan->has_tracepoints |= sift_index_get_event (index, index->rows.event[row])->type == PERF_TYPE_TRACEPOINT;
}

/* The @recorded switch if it is there and at @time_ns, and otherwise one like it or like the @other. */
static void
add_switch (Planner *self, SiftStepKind kind, guint64 time_ns, guint32 recorded, guint32 other)
{
  if (recorded != SIFT_NONE && ENTRY (recorded)->time_ns == time_ns)
    keep (self, recorded);
  else
    add_entry_step (self, kind, recorded != SIFT_NONE ? recorded : other)->time_ns = time_ns;
}

static void
add_piece (Planner *self, const SiftWaitPiece *piece)
{
  const SiftLogWait *wait = &self->log->waits[piece->wait];
  guint32 row = sift_index_get_wait (self->log->index, piece->wait)->stack_row;

  /* Only switches whose times go back and forth make a wait that has neither. */
  if (wait->context == SIFT_NONE)
    {
      self->plan->n_omitted_waits++;
      return;
    }
  if (row != SIFT_NONE && !add_to (self->waits, piece->wait))
    add_sample (self, row, SIFT_STEP_REPEATED_SAMPLE, piece->start_ns);
  else if (row != SIFT_NONE && !sift_selection_has_row (self->selection, row))
    add_sample (self, row, SIFT_STEP_SAMPLE, self->log->index->rows.time_ns[row]);
  add_to (self->contexts, wait->context);
  add_switch (self, SIFT_STEP_SWITCH_OUT, piece->start_ns, wait->switch_out, wait->switch_in);
  add_switch (self, SIFT_STEP_SWITCH_IN, piece->end_ns, wait->switch_in, wait->switch_out);
}

static int
compare_numbers (gconstpointer a, gconstpointer b)
{
  return SIFT_COMPARE (*(const guint32 *) a, *(const guint32 *) b);
}

static void
keep_contexts (Planner *self)
{
  g_autoptr (GArray) chains = sift_array_new (guint32);
  gpointer key, value;
  GHashTableIter iter;

  for (g_hash_table_iter_init (&iter, self->contexts); g_hash_table_iter_next (&iter, &key, NULL);)
    keep_context (self, GPOINTER_TO_UINT (key), chains);
  g_array_sort (chains, compare_numbers);
  for (guint i = 0; i < chains->len; i++)
    keep_chain (self, g_array_index (chains, guint32, i));

  for (g_hash_table_iter_init (&iter, self->execs); g_hash_table_iter_next (&iter, &key, NULL);)
    if (!is_in (self->entries, GPOINTER_TO_UINT (key)))
      add_entry_step (self, SIFT_STEP_NAMELESS_EXEC, GPOINTER_TO_UINT (key));
  for (g_hash_table_iter_init (&iter, self->heirs); g_hash_table_iter_next (&iter, &key, &value);)
    {
      const SiftLogThread *heir = THREAD (GPOINTER_TO_UINT (key));
      guint32 name = GPOINTER_TO_UINT (value);

      if (ENTRY (name)->thread != heir->parent || !is_in (self->entries, name))
        add_entry_step (self, SIFT_STEP_INHERITED_NAME, heir->fork)->name = name;
    }
}

char *
sift_plan_dup_binary_key (SiftCursor path, guint cpumode)
{
  g_autofree char *text = sift_cursor_dup_text (&path);
  const char *name = sift_path_get_name (text);

  if (g_str_has_prefix (text, "[vdso"))
    return g_strdup ("[vdso]");
  if (cpumode != PERF_RECORD_MISC_KERNEL && cpumode != PERF_RECORD_MISC_GUEST_KERNEL)
    return g_steal_pointer (&text);
  /* "/lib/modules/…/snd-pcm.ko.xz" is "[snd_pcm]", and the kernel may go by any path. */
  if (*text == '[' && !g_str_has_prefix (text, SIFT_KERNEL_NAME) && !g_str_has_prefix (text, "[guest.kernel"))
    return g_strdelimit (g_steal_pointer (&text), "-", '_');
  if (strstr (name, ".ko") != NULL)
    return g_strdelimit (g_strdup_printf ("[%.*s]", (int) (strstr (name, ".ko") - name), name), "-", '_');
  return g_strdup (SIFT_KERNEL_NAME);
}

/* Those with a function at one of @symbol_starts. */
static void
keep_bpf_programs (Planner *self, const SiftInterner *symbol_starts)
{
  SiftCursor feature = sift_perf_file_get_feature (self->log->file, SIFT_FEATURE_BPF_PROG_INFO);
  SiftPerfBpfProgram program;

  for (guint32 n_left = sift_cursor_u32 (&feature);
       n_left > 0 && sift_perf_bpf_program_next (&program, &feature); n_left--)
    while (sift_cursor_remaining (&program.addresses) > 0)
      if (sift_interner_find (symbol_starts, &(guint64){ sift_cursor_u64 (&program.addresses) },
                              sizeof (guint64)) != SIFT_NONE)
        {
          add_to (self->plan->bpf_programs, program.id);
          add_to (self->plan->btf_ids, program.btf_id);
        }

  for (guint i = 0; i < self->log->bpf_events->len; i++)
    {
      guint32 entry = g_array_index (self->log->bpf_events, guint32, i);

      if (is_in (self->plan->bpf_programs, (guint32) sift_log_parse (self->log, entry).id))
        keep (self, entry);
    }
}

static void
list_binaries (Planner *self)
{
  g_autoptr (SiftInterner) symbol_starts = sift_interner_new ();
  GHashTableIter iter;
  gpointer entry;

  g_hash_table_add (self->plan->binaries, g_strdup (SIFT_KERNEL_NAME));
  for (g_hash_table_iter_init (&iter, self->entries); g_hash_table_iter_next (&iter, &entry, NULL);)
    {
      SiftPerfSideBand record = sift_log_parse (self->log, GPOINTER_TO_UINT (entry));

      if (record.kind == SIFT_SIDE_BAND_MAP)
        g_hash_table_add (self->plan->binaries, sift_plan_dup_binary_key (record.name, record.cpumode));
      else if (record.kind == SIFT_SIDE_BAND_KSYMBOL)
        sift_interner_add (symbol_starts, &record.start, sizeof record.start);
    }
  if (sift_interner_get_count (symbol_starts) > 0)
    keep_bpf_programs (self, symbol_starts);
}

/* Readers take a period to be a counter's rise since its last sample, in the order of time. */
static void
count_totals (Planner *self)
{
  g_autoptr (GArray) places = sift_array_new (guint32);
  g_autofree guint64 *times_ns = g_new (guint64, self->steps->len);
  g_autoptr (GHashTable) latest_of_counter = g_hash_table_new (NULL, NULL);
  SiftStep *steps = (SiftStep *) self->steps->data;

  for (guint32 i = 0; i < self->steps->len; i++)
    if (sift_step_is_sample (&steps[i]) && self->log->rows[steps[i].source].counter != 0)
      {
        times_ns[i] = steps[i].time_ns;
        g_array_append_val (places, i);
      }
  sift_sort_indices ((guint32 *) places->data, places->len, times_ns);

  for (guint i = 0; i < places->len; i++)
    {
      SiftStep *step = &steps[g_array_index (places, guint32, i)];
      gpointer counter = GUINT_TO_POINTER (self->log->rows[step->source].counter);
      const SiftStep *latest = g_hash_table_lookup (latest_of_counter, counter);

      step->total = (latest != NULL ? latest->total : 0) + self->log->index->rows.cost[step->source];
      g_hash_table_insert (latest_of_counter, counter, step);
    }
}

/* Steps with one position stay as they were added, so an inherited name follows its fork. */
static void
sort_steps (Planner *self)
{
  guint n_steps = self->steps->len;
  g_autofree guint64 *positions = g_new (guint64, (gsize) n_steps + 1);
  g_autofree guint32 *order = sift_new_indices (n_steps);

  for (guint i = 0; i < n_steps; i++)
    positions[i] = g_array_index (self->steps, SiftStep, i).position;
  sift_sort_indices (order, n_steps, positions);
  g_array_set_size (self->plan->steps, n_steps);
  for (guint i = 0; i < n_steps; i++)
    g_array_index (self->plan->steps, SiftStep, i) = g_array_index (self->steps, SiftStep, order[i]);
  g_array_unref (self->steps);
  self->steps = self->plan->steps;
}

/* At the end of a round, perf lets go of all up to the highest time of the round before. The recording's own
 * rounds will not do: a folder has none, and a cut wait has new times. */
static void
place_rounds (Planner *self)
{
  SiftStep *steps = (SiftStep *) self->steps->data;
  g_autofree guint64 *lowest_ahead_ns = g_new (guint64, (gsize) self->steps->len + 1);
  guint64 highest_ns = 0;
  guint64 last_round_ns = 0;
  guint round_start = 0;

  lowest_ahead_ns[self->steps->len] = G_MAXUINT64;
  for (guint i = self->steps->len; i-- > 0;)
    lowest_ahead_ns[i] = MIN (lowest_ahead_ns[i + 1], steps[i].time_ns);
  for (guint i = 0; i < self->steps->len; i++)
    {
      if (i - round_start >= STEPS_PER_ROUND && lowest_ahead_ns[i] >= last_round_ns &&
          steps[i].position != steps[i - 1].position)
        {
          steps[i].starts_round = TRUE;
          last_round_ns = highest_ns;
          round_start = i;
        }
      highest_ns = MAX (highest_ns, steps[i].time_ns);
    }
}

static void
choose_steps (Planner *self)
{
  const SiftSelection *selection = self->selection;

  for (guint32 i = 0; i < selection->n_rows; i++)
    add_sample (self, selection->rows[i], SIFT_STEP_SAMPLE,
                selection->index->rows.time_ns[selection->rows[i]]);
  for (guint i = 0; i < selection->waits->len; i++)
    add_piece (self, sift_selection_get_piece (selection, i));
  keep_contexts (self);

  keep_all (self, self->log->basics);
  keep_in_spans (self, self->log->losses);
  if (selection->losses->len == selection->index->losses->len)
    keep_all (self, self->log->loss_totals);
  if (self->plan->has_guests)
    keep_all (self, self->log->guests);
  list_binaries (self);
}

SiftPlan *
sift_plan_new (const SiftLog *log, const SiftSelection *selection)
{
  SiftPlan *plan = g_new0 (SiftPlan, 1);
  Planner planner = { log, selection, plan,
                      g_array_sized_new (FALSE, FALSE, sizeof (SiftStep), selection->n_rows) };
  GHashTable **sets[] = { &planner.contexts, &planner.entries, &planner.walked_maps,
                          &planner.bases,    &planner.execs,   &planner.threads,
                          &planner.heirs,    &planner.traced,  &planner.waits };

  plan->steps = g_array_new (FALSE, FALSE, sizeof (SiftStep));
  plan->binaries = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  plan->bpf_programs = g_hash_table_new (NULL, NULL);
  plan->btf_ids = g_hash_table_new (NULL, NULL);
  plan->first_sample_ns = G_MAXUINT64;
  for (gsize i = 0; i < G_N_ELEMENTS (sets); i++)
    *sets[i] = g_hash_table_new (NULL, NULL);

  choose_steps (&planner);
  sort_steps (&planner);
  count_totals (&planner);
  place_rounds (&planner);

  plan->first_sample_ns = MIN (plan->first_sample_ns, plan->last_sample_ns);
  for (gsize i = 0; i < G_N_ELEMENTS (sets); i++)
    g_hash_table_unref (*sets[i]);
  return plan;
}

void
sift_plan_free (SiftPlan *self)
{
  g_array_unref (self->steps);
  g_hash_table_unref (self->binaries);
  g_hash_table_unref (self->bpf_programs);
  g_hash_table_unref (self->btf_ids);
  g_free (self);
}
