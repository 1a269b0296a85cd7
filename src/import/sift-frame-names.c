#include "config.h"

#include "import/sift-frame-names.h"

#include <glib/gi18n-lib.h>
#include <pthread.h>

#include "util/sift-parallel.h"
#include "util/sift-sort.h"

/* One binary's run of `order`. */
typedef struct
{
  guint32 binary;
  guint32 first;
  guint32 n_frames;
} Job;

typedef struct
{
  const GArray *keys;
  SiftObjects *objects;
  SiftProgress *progress;
  guint32 *order; /* frames by binary */
  GArray *jobs;

  pthread_mutex_t lock;
  SiftStackSet *stacks;
} Naming;

static const SiftFrameKey *
get_key (const GArray *keys, guint32 frame)
{
  return sift_array_at (keys, SiftFrameKey, frame);
}

static guint32
add_site (SiftStackSet *stacks, guint32 binary, const SiftNames *names, const SiftNamedAddress *address)
{
  guint32 outer = SIFT_NONE;

  for (guint i = address->n_places; i-- > 0;)
    {
      const SiftPlace *place = sift_array_at (names->places, SiftPlace, address->first_place + i);
      SiftFunction function = {
        .elf_addr = outer == SIFT_NONE ? address->symbol_addr : 0,
        .size = outer == SIFT_NONE ? address->symbol_size : 0,
        .name = sift_interner_add_text (stacks->strings, place->function, -1),
        .binary = binary,
        .file = sift_interner_add_text (stacks->strings, place->declared_in, -1),
        .line = place->declared_at,
      };
      SiftSite site = {
        .function = sift_interner_add (stacks->functions, &function, sizeof function),
        .file = sift_interner_add_text (stacks->strings, place->file, -1),
        .line = place->line,
        .inlined_at = outer,
      };

      outer = sift_interner_add (stacks->sites, &site, sizeof site);
    }
  return outer;
}

static gboolean
is_unverified (const SiftFinding *finding)
{
  for (guint i = 0; finding->doubts != NULL && i < finding->doubts->len; i++)
    if (((const SiftDiagnostic *) finding->doubts->pdata[i])->cause == SIFT_CAUSE_BINARY_UNVERIFIED)
      return TRUE;
  return FALSE;
}

static void
note_outcome (SiftStackSet *stacks, guint32 binary, SiftFinding *finding)
{
  if (is_unverified (finding))
    finding->build_id = sift_build_id_make (NULL, 0);
  *sift_stack_set_edit_outcome (stacks, binary) = (SiftBinaryOutcome){
    .found_file = sift_interner_add_text (stacks->strings, finding->code_file, -1),
    .names_file = sift_interner_add_text (stacks->strings, finding->names_file, -1),
    .build_id = finding->build_id,
    .trouble = g_steal_pointer (&finding->trouble),
    .doubts = g_steal_pointer (&finding->doubts),
  };
}

static guint32 *
order_by_offset (const GArray *keys, const guint32 *frames, guint32 n_frames)
{
  g_autofree guint64 *offsets = g_new (guint64, n_frames);
  guint32 *order = sift_new_indices (n_frames);

  for (guint32 i = 0; i < n_frames; i++)
    offsets[i] = get_key (keys, frames[i])->file_offset;
  sift_sort_indices (order, n_frames, offsets);
  for (guint32 i = 0; i < n_frames; i++)
    order[i] = frames[order[i]];
  return order;
}

static void
run_job (guint item, gpointer data)
{
  Naming *naming = data;
  const Job *job = sift_array_at (naming->jobs, Job, item);
  g_autofree guint32 *frames = order_by_offset (naming->keys, naming->order + job->first, job->n_frames);
  g_autofree SiftFrameKey *keys = g_new (SiftFrameKey, job->n_frames);
  g_autoptr (SiftNames) names = NULL;
  g_auto (SiftFinding) finding = { 0 };

  if (!sift_progress_advance (naming->progress, 0, NULL))
    return;
  for (guint32 i = 0; i < job->n_frames; i++)
    keys[i] = *get_key (naming->keys, frames[i]);
  names = sift_objects_name (naming->objects, job->binary, keys, job->n_frames, &finding);

  pthread_mutex_lock (&naming->lock);
  note_outcome (naming->stacks, job->binary, &finding);
  for (guint32 i = 0; i < job->n_frames; i++)
    {
      const SiftNamedAddress *address = sift_array_at (names->addresses, SiftNamedAddress, i);

      g_array_index (naming->stacks->frames, SiftFrame, frames[i]) = (SiftFrame){
        .elf_addr = address->elf_addr,
        .site = add_site (naming->stacks, job->binary, names, address),
        .is_return_address = keys[i].role == SIFT_FRAME_CALL,
        .file_offset = keys[i].file_offset,
      };
    }
  pthread_mutex_unlock (&naming->lock);
  sift_progress_advance (naming->progress, job->n_frames, NULL);
}

static guint32 *
order_frames (const GArray *keys)
{
  guint32 n_frames = keys->len;
  g_autofree guint64 *values = g_new (guint64, n_frames);
  guint32 *order = sift_new_indices (n_frames);

  for (guint32 i = 0; i < n_frames; i++)
    values[i] = get_key (keys, i)->binary;
  sift_sort_indices (order, n_frames, values);
  return order;
}

static int
compare_jobs (gconstpointer a, gconstpointer b)
{
  return SIFT_COMPARE (((const Job *) b)->n_frames, ((const Job *) a)->n_frames);
}

/* The largest come first, so that no worker starts one when the others are about done. */
static GArray *
plan_jobs (const GArray *keys, const guint32 *order)
{
  GArray *jobs = sift_array_new (Job);

  for (guint32 i = 0; i < keys->len; i++)
    {
      guint32 binary = get_key (keys, order[i])->binary;

      if (i == 0 || g_array_index (jobs, Job, jobs->len - 1).binary != binary)
        sift_array_add (jobs, &(Job){ binary, i, 0 });
      g_array_index (jobs, Job, jobs->len - 1).n_frames++;
    }
  g_array_sort (jobs, compare_jobs);
  return jobs;
}

gboolean
sift_frame_names_fill (SiftStackSet *stacks,
                       const GArray *keys,
                       SiftObjects *objects,
                       guint n_jobs,
                       SiftProgress *progress,
                       GError **error)
{
  g_autofree guint32 *order = order_frames (keys);
  g_autoptr (GArray) jobs = plan_jobs (keys, order);
  Naming naming = { keys, objects, progress, order, jobs, PTHREAD_MUTEX_INITIALIZER, stacks };

  sift_progress_begin (progress, _ ("Naming functions"), keys->len);
  g_array_set_size (stacks->frames, keys->len);
  sift_parallel_for (jobs->len, n_jobs, run_job, &naming);
  return sift_progress_advance (progress, 0, error);
}
