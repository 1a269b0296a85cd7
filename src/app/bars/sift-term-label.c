#include "config.h"

#include "app/bars/sift-term-label.h"

#include <glib/gi18n-lib.h>

#include "app/session/sift-task.h"
#include "model/sift-pattern.h"
#include "util/sift-text.h"

/* NULL unless the term's id is that of exactly one task. */
static char *
dup_task_title (const SiftTerm *term, const SiftIndex *index)
{
  SiftTask found = { term->key, SIFT_NONE };

  for (guint32 state = 0; state < index->states->len; state++)
    if (sift_term_matches_state (term, index, state))
      {
        guint32 thread = sift_index_get_state (index, state)->thread;
        guint32 id = term->key == SIFT_KEY_TID ? thread : sift_index_get_thread (index, thread)->process;

        if (found.id != SIFT_NONE && found.id != id)
          return NULL;
        found.id = id;
      }
  return found.id != SIFT_NONE ? sift_task_dup_title (found, index) : NULL;
}

static char *
dup_subject (const SiftTerm *term, const SiftOverview *overview)
{
  g_autofree char *readable = sift_pattern_dup_readable (term->item);
  g_autofree char *item = sift_dup_printable (readable);
  g_autofree char *title = NULL;
  SiftSpan whole = sift_overview_get_span (overview);
  SiftSpan span;

  switch (term->key)
    {
    case SIFT_KEY_PROCESS:
      return g_steal_pointer (&item);

    case SIFT_KEY_PID:
      title = dup_task_title (term, overview->index);
      return title != NULL ? g_steal_pointer (&title) : g_strdup_printf (_ ("process %s"), item);

    case SIFT_KEY_TID:
      title = dup_task_title (term, overview->index);
      return g_strdup_printf (_ ("thread %s"), title != NULL ? title : item);

    case SIFT_KEY_COMM:
      return g_strdup_printf (_ ("threads named %s"), item);

    case SIFT_KEY_EVENT:
      return g_strdup_printf (_ ("event %s"), item);

    case SIFT_KEY_TIME:
      span = sift_time_range_resolve (&term->range, overview->index);
      if (MAX (span.start_ns, whole.start_ns) <= MIN (span.end_ns, whole.end_ns))
        return sift_overview_format_span (overview, span);
      return g_strdup_printf (_ ("time %s"), item);

    case SIFT_KEY_WITH_CHILDREN:
      return g_strdup (_ ("with children"));

    default:
      return g_strdup_printf ("%s %s", sift_key_get_info (term->key)->flag, item);
    }
}

char *
sift_term_dup_label (const SiftTerm *term, const SiftOverview *overview)
{
  g_autofree char *subject = dup_subject (term, overview);

  /* Translators: something that a filter excludes, such as a process or a range of time */
  return term->sense == SIFT_EXCLUDE ? g_strdup_printf (_ ("not %s"), subject) : g_steal_pointer (&subject);
}
