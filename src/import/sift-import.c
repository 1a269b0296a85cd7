#include "config.h"

#include "import/sift-import.h"

#include <glib/gi18n-lib.h>

#include "import/sift-perf-fields.h"
#include "import/sift-perf-index.h"
#include "import/sift-perf-stacks.h"
#include "import/sift-perfparser-import.h"
#include "util/sift-bus-guard.h"

struct _SiftImport
{
  SiftSource *source;
  SiftRecording *recording;

  SiftPerfFile *perf_file;   /* of a perf.data */
  SiftPerfparserNames names; /* of a .perfparser, which holds its stacks ready */
};

static SiftIndex *
read_index (SiftImport *self, guint n_jobs, SiftProgress *progress, GError **error)
{
  if (sift_source_get_format (self->source) == SIFT_FORMAT_PERFPARSER)
    return sift_perfparser_import (self->source, &self->names, progress, error);

  if ((self->perf_file = sift_perf_file_open (self->source, error)) == NULL)
    return NULL;
  return sift_perf_index_read (self->perf_file, &self->perf_file->is_compressed, n_jobs, progress, error);
}

static void
note_packing_damage (SiftImport *self, SiftIndex *index)
{
  const char *reason = sift_source_get_extras (self->source).damage;
  g_autofree char *what =
      reason != NULL ? g_strdup_printf (_ ("it does not unpack cleanly (%s)"), reason) : NULL;

  if (what != NULL)
    g_ptr_array_insert (index->diagnostics, 0,
                        sift_diagnostic_new_damage (sift_source_get_name (self->source), what));
}

/* One flipped bit can do this, so it does not cost the whole recording. */
static void
note_too_high_cpus (SiftImport *self, SiftIndex *index)
{
  g_autofree char *what =
      g_strdup_printf (_ ("some samples name a CPU above %u, which is the limit, and count as of no CPU"),
                       SIFT_CPU_UNKNOWN - 1);

  if (index->has_too_high_cpus)
    g_ptr_array_add (index->diagnostics,
                     sift_diagnostic_new_damage (sift_source_get_name (self->source), what));
}

SiftImport *
sift_import_open (const char *path, guint n_jobs, SiftProgress *progress, GError **error)
{
  g_autoptr (SiftImport) self = g_atomic_rc_box_new0 (SiftImport);
  g_autoptr (SiftIndex) index = NULL;

  if ((self->source = sift_source_open (path, progress, error)) == NULL ||
      (index = read_index (self, n_jobs, progress, error)) == NULL ||
      !sift_source_check_unchanged (self->source, error))
    return NULL;
  note_packing_damage (self, index);
  note_too_high_cpus (self, index);
  self->recording = sift_recording_new (sift_source_get_name (self->source), g_steal_pointer (&index));
  return g_steal_pointer (&self);
}

SiftImport *
sift_import_ref (SiftImport *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  SiftImport *self = data;

  g_clear_pointer (&self->names.stacks, sift_stack_set_unref);
  g_clear_pointer (&self->names.strings, g_array_unref);
  g_clear_pointer (&self->perf_file, sift_perf_file_free);
  g_clear_object (&self->recording);
  g_clear_pointer (&self->source, sift_source_free);
}

void
sift_import_unref (SiftImport *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

SiftRecording *
sift_import_get_recording (SiftImport *self)
{
  return self->recording;
}

const SiftSource *
sift_import_get_source (SiftImport *self)
{
  return self->source;
}

const SiftPerfFile *
sift_import_get_perf_file (SiftImport *self)
{
  return self->perf_file;
}

SiftStackSet *
sift_import_build_stacks (SiftImport *self,
                          const SiftSelection *selection,
                          const SiftSymbolPaths *paths,
                          guint n_jobs,
                          SiftProgress *progress,
                          GError **error)
{
  static const SiftSymbolPaths usual_places;
  guint n_faults = sift_bus_guard_count_faults ();
  g_autoptr (SiftStackSet) stacks = NULL;

  g_return_val_if_fail (selection->recording == self->recording, NULL);

  if (self->names.stacks != NULL)
    return sift_stack_set_ref (self->names.stacks);
  if (!sift_source_check_unchanged (self->source, error) ||
      (stacks = sift_perf_stacks_build (self->perf_file, self->perf_file->is_compressed, selection,
                                        paths != NULL ? paths : &usual_places, n_jobs, progress, error)) ==
          NULL ||
      !sift_source_check_unchanged (self->source, error))
    return NULL;
  if (sift_bus_guard_count_faults () != n_faults)
    {
      g_set_error (error, SIFT_ERROR, SIFT_ERROR_UNREADABLE,
                   _ ("A binary changed while it was being read; try again"));
      return NULL;
    }
  return g_steal_pointer (&stacks);
}

/* Fills @fields, which is as long as @rows. */
static gboolean
read_perfparser_fields (SiftImport *self, const guint32 *rows, GPtrArray *fields, GError **error)
{
  const SiftIndex *index = sift_recording_get_index (self->recording);
  g_auto (SiftPerfparserDecoder) decoder = { .source = self->source };
  GError *failure = NULL;

  for (guint i = 0; i < fields->len && failure == NULL; i++)
    if (sift_index_get_event (index, index->rows.event[rows[i]])->type == PERF_TYPE_TRACEPOINT &&
        (fields->pdata[i] = sift_perfparser_read_fields (&decoder, &self->names,
                                                         index->rows.position[rows[i]], &failure)) != NULL)
      g_variant_ref_sink (fields->pdata[i]);
  if (failure != NULL)
    g_propagate_error (error, failure);
  return failure == NULL;
}

GPtrArray *
sift_import_read_fields (SiftImport *self,
                         const guint32 *rows,
                         guint32 n_rows,
                         SiftProgress *progress,
                         GError **error)
{
  g_autoptr (GPtrArray) fields =
      sift_perf_fields_read (self->perf_file, self->perf_file != NULL && self->perf_file->is_compressed,
                             sift_recording_get_index (self->recording), rows, n_rows, progress, error);

  if (fields == NULL || (self->perf_file == NULL && !read_perfparser_fields (self, rows, fields, error)))
    return NULL;
  return sift_source_check_unchanged (self->source, error) ? g_steal_pointer (&fields) : NULL;
}
