#include "config.h"

#include "app/session/sift-term-label.h"

#include <glib/gi18n-lib.h>

#include "app/session/sift-task.h"
#include "model/sift-pattern.h"
#include "util/sift-text.h"

/* For terms that keep, and for those that exclude. */
static const char *const formats[SIFT_N_KEYS][2] = {
  /* Translators: these are the chips of a filter, with a name, a number or a range of time */
  [SIFT_KEY_PROCESS] = { "%s", N_ ("not %s") },
  [SIFT_KEY_PID] = { N_ ("process %s"), N_ ("not process %s") },
  [SIFT_KEY_TID] = { N_ ("thread %s"), N_ ("not thread %s") },
  [SIFT_KEY_COMM] = { N_ ("threads named %s"), N_ ("not threads named %s") },
  [SIFT_KEY_EVENT] = { N_ ("event %s"), N_ ("not event %s") },
  [SIFT_KEY_TIME] = { "%s", N_ ("not %s") },
  [SIFT_KEY_CPU] = { N_ ("CPU %s"), N_ ("not CPU %s") },
  [SIFT_KEY_SOCKET] = { N_ ("socket %s"), N_ ("not socket %s") },
  [SIFT_KEY_DSO] = { N_ ("binary %s"), N_ ("not binary %s") },
  [SIFT_KEY_SYMBOL] = { N_ ("symbol %s"), N_ ("not symbol %s") },
  [SIFT_KEY_SYMBOL_PART] = { N_ ("symbol contains %s"), N_ ("symbol lacks %s") },
  [SIFT_KEY_STACK_DSO] = { N_ ("stack has binary %s"), N_ ("stack lacks binary %s") },
  [SIFT_KEY_STACK_SYMBOL] = { N_ ("stack has %s"), N_ ("stack lacks %s") },
  [SIFT_KEY_STACK_DSO_ALL] = { N_ ("stack must have binary %s"), N_ ("stack lacks binary %s or another") },
  [SIFT_KEY_STACK_SYMBOL_ALL] = { N_ ("stack must have %s"), N_ ("stack lacks %s or another") },
  [SIFT_KEY_SRCFILE] = { N_ ("file %s"), N_ ("not file %s") },
  [SIFT_KEY_DSO_FROM] = { N_ ("branch from binary %s"), N_ ("no branch from binary %s") },
  [SIFT_KEY_DSO_TO] = { N_ ("branch to binary %s"), N_ ("no branch to binary %s") },
  [SIFT_KEY_SYMBOL_FROM] = { N_ ("branch from %s"), N_ ("no branch from %s") },
  [SIFT_KEY_SYMBOL_TO] = { N_ ("branch to %s"), N_ ("no branch to %s") },
};

/* NULL unless the term's id is that of exactly one task. */
static char *
dup_task_title (const SiftTerm *term, const SiftIndex *index)
{
  gboolean is_process = term->key == SIFT_KEY_PID;
  SiftTask found = { term->key, SIFT_NONE };

  for (guint32 i = 0; i < (is_process ? index->processes : index->threads)->len; i++)
    {
      gint32 id = is_process ? sift_index_get_process (index, i)->pid : sift_index_get_thread (index, i)->tid;
      guint32 lifetime = is_process ? sift_index_get_process (index, i)->lifetime
                                    : sift_index_get_thread (index, i)->lifetime;

      if (id != term->id || (term->lifetime != 0 && lifetime != term->lifetime))
        continue;
      if (found.id != SIFT_NONE)
        return NULL;
      found.id = i;
    }
  return found.id != SIFT_NONE ? sift_task_dup_title (found, index) : NULL;
}

char *
sift_time_range_dup_label (const SiftTimeRange *range, const SiftOverview *overview)
{
  SiftSpan span = sift_time_range_resolve (range, overview->index);
  SiftSpan whole = sift_overview_get_span (overview);
  g_autofree char *written = sift_time_range_to_string (range);

  if (MAX (span.start_ns, whole.start_ns) <= MIN (span.end_ns, whole.end_ns))
    return sift_overview_format_span (overview, span);
  return g_strdup_printf (_ ("time %s"), written);
}

char *
sift_term_dup_label (const SiftTerm *term, const SiftOverview *overview)
{
  g_autofree char *readable = sift_pattern_dup_readable (term->item);
  g_autofree char *subject = NULL;
  const char *format = formats[term->key][term->sense];

  if (term->key == SIFT_KEY_WITH_CHILDREN)
    return g_strdup (_ ("with children"));
  if (term->key == SIFT_KEY_PROCESS && strcmp (term->item, "*") == 0)
    return g_strdup (term->sense == SIFT_KEEP ? _ ("all processes") : _ ("no process"));

  if (term->key == SIFT_KEY_TIME)
    subject = sift_time_range_dup_label (&term->range, overview);
  else if (term->key == SIFT_KEY_PID || term->key == SIFT_KEY_TID)
    subject = dup_task_title (term, overview->index);
  if (subject == NULL)
    subject = sift_dup_printable (readable);
  else if (term->key == SIFT_KEY_PID)
    format = formats[SIFT_KEY_PROCESS][term->sense];
  return g_strdup_printf (_ (format), subject);
}
