#include "config.h"

#include "import/sift-perf-notices.h"

#include <glib/gi18n-lib.h>

#include "util/sift-facts.h"
#include "util/sift-text.h"

/* A system-wide event has an id for each CPU that it watches. */
static gboolean
watches_only_some_cpus (const SiftIndex *index, const SiftPerfFile *file)
{
  gint64 n_cpus = 0;

  for (guint32 i = 0; i < file->events->len; i++)
    if (sift_perf_attr_has_flag (&sift_perf_file_get_event (file, i)->attr, SIFT_ATTR_CONTEXT_SWITCH))
      n_cpus += sift_perf_file_get_event (file, i)->ids->len;
  return n_cpus > 0 && n_cpus < sift_facts_get_number (index->header, "nrcpus_online");
}

void
sift_perf_notices_add (SiftIndex *index,
                       SiftPerfFile *file,
                       const SiftPerfStream *stream,
                       const SiftPerfOddities *oddities)
{
  const char *name = sift_source_get_name (file->source);
  g_autofree char *n_unreadable = sift_format_count (oddities->n_unreadable);
  g_autofree char *first_unreadable = g_strdup_printf ("%" G_GUINT64_FORMAT, oddities->first_unreadable);
  g_autofree char *n_throttles = sift_format_count (oddities->n_throttles);

  if (sift_perf_stream_get_damage (stream) != NULL)
    sift_perf_file_add_damage (file, "%s", sift_perf_stream_get_damage (stream));
  if (oddities->n_unreadable > 0)
    sift_perf_file_add_damage (
        file,
        sift_perf_stream_is_compressed (stream)
            ? g_dngettext (GETTEXT_PACKAGE,
                           "%s record makes no sense and is left out, about %s bytes into what it unpacks to",
                           "%s records make no sense and are left out, the first about %s bytes into what it "
                           "unpacks to",
                           oddities->n_unreadable)
            : g_dngettext (GETTEXT_PACKAGE, "%s record makes no sense and is left out, at byte %s",
                           "%s records make no sense and are left out, the first at byte %s",
                           oddities->n_unreadable),
        n_unreadable, first_unreadable);
  for (guint i = 0; i < file->diagnostics->len; i++)
    g_ptr_array_add (index->diagnostics, sift_diagnostic_copy (file->diagnostics->pdata[i]));

  if (sift_perf_stream_has_unflushed_tail (stream))
    g_ptr_array_add (index->diagnostics,
                     sift_diagnostic_new (SIFT_CAUSE_EVENTS_LOST, name,
                                          _ ("perf did not write out the very end of its compressed data, so "
                                             "the last few events are missing")));
  if (oddities->n_throttles > 0)
    g_ptr_array_add (
        index->diagnostics,
        sift_diagnostic_new (
            SIFT_CAUSE_THROTTLED, name,
            g_dngettext (
                GETTEXT_PACKAGE,
                "The kernel paused sampling %s time because samples came too fast; lower the rate with -F",
                "The kernel paused sampling %s times because samples came too fast; lower the rate with -F",
                oddities->n_throttles),
            n_throttles));
  if (oddities->has_cpu_wide_switches && watches_only_some_cpus (index, file))
    g_ptr_array_add (
        index->diagnostics,
        sift_diagnostic_new (
            SIFT_CAUSE_CPUS_UNWATCHED, name,
            _ ("Only some CPUs were recorded, so running on another counts as a wait; record with -a")));
  if (oddities->has_hardware_trace)
    g_ptr_array_add (
        index->diagnostics,
        sift_diagnostic_new (
            SIFT_CAUSE_NOT_DECODED, name,
            _ ("The hardware trace in “%s” is not decoded; “perf inject --itrace” turns it into samples"),
            name));
}
