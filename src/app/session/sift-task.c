#include "config.h"

#include "app/session/sift-task.h"

#include <glib/gi18n-lib.h>

#include "util/sift-text.h"

#define MAX_EARLIER_NAMES 6

guint32
sift_task_get_process (SiftTask self, const SiftIndex *index)
{
  return sift_task_is_process (self) ? self.id : sift_index_get_thread (index, self.id)->process;
}

guint32
sift_task_get_thread (SiftTask self, const SiftIndex *index)
{
  return sift_task_is_process (self) ? sift_index_get_process (index, self.id)->main_thread : self.id;
}

SiftCost
sift_task_get_cost (SiftTask self, const SiftTaskCosts *costs)
{
  return sift_task_is_process (self) ? costs->of_process[self.id] : costs->of_thread[self.id];
}

SiftSpan
sift_task_get_lifetime (SiftTask self, const SiftIndex *index)
{
  gboolean is_process = sift_task_is_process (self);
  const guint32 *threads = is_process ? sift_index_get_threads_of (index, self.id) : &self.id;
  guint32 n_threads = is_process ? sift_index_get_process (index, self.id)->n_threads : 1;
  SiftSpan lifetime = { SIFT_TIME_AFTER, SIFT_TIME_BEFORE };

  for (guint32 i = 0; i < n_threads; i++)
    {
      lifetime.start_ns = MIN (lifetime.start_ns, sift_index_get_thread (index, threads[i])->start_ns);
      lifetime.end_ns = MAX (lifetime.end_ns, sift_index_get_thread (index, threads[i])->end_ns);
    }
  return lifetime;
}

char *
sift_task_dup_name (SiftTask self, const SiftIndex *index)
{
  const SiftThreadInfo *thread = sift_index_get_thread (index, sift_task_get_thread (self, index));
  const char *name = sift_index_get_text (index, thread->name);

  return sift_dup_printable (*name != '\0' ? name : _ ("[unknown]"));
}

static char *
format_id (gint32 id, gboolean is_reused, guint32 lifetime)
{
  return is_reused ? g_strdup_printf ("%d@%u", id, lifetime) : g_strdup_printf ("%d", id);
}

char *
sift_task_dup_id (SiftTask self, const SiftIndex *index)
{
  const SiftProcessInfo *process = sift_index_get_process (index, sift_task_get_process (self, index));
  const SiftThreadInfo *thread = sift_index_get_thread (index, sift_task_get_thread (self, index));

  if (sift_task_is_process (self))
    return format_id (process->pid, process->id_is_reused, process->lifetime);
  return format_id (thread->tid, thread->id_is_reused, thread->lifetime);
}

char *
sift_task_dup_title (SiftTask self, const SiftIndex *index)
{
  g_autofree char *name = sift_task_dup_name (self, index);
  g_autofree char *id = sift_task_dup_id (self, index);

  /* Translators: the name of a process or thread, and its id */
  return g_strdup_printf (_ ("%s (%s)"), name, id);
}

char *
sift_task_dup_earlier_names (SiftTask self, const SiftIndex *index)
{
  guint32 thread = sift_task_get_thread (self, index);
  const SiftThreadInfo *info = sift_index_get_thread (index, thread);
  const SiftNaming *namings = sift_index_get_names_of (index, thread);
  g_autoptr (GString) names = g_string_new (NULL);
  guint32 later_name = info->name;

  for (guint32 i = info->n_names, n_listed = 0; i-- > 0 && n_listed < MAX_EARLIER_NAMES;)
    {
      guint32 name = sift_index_get_state (index, namings[i].state)->name;

      if (name == later_name || name == 0)
        continue;
      if (n_listed++ > 0)
        g_string_prepend (names, ", ");
      g_string_prepend (names, sift_index_get_text (index, name));
      later_name = name;
    }
  return sift_dup_printable (names->str);
}
