#include "config.h"

#include "model/sift-filter.h"

#include <glib/gi18n-lib.h>

#include "model/sift-filter-lines.h"
#include "model/sift-pattern.h"

struct _SiftFilter
{
  GObject parent_instance;
  GArray *terms; /* sorted by compare_terms(), without repeats */
};

G_DEFINE_FINAL_TYPE (SiftFilter, sift_filter, G_TYPE_OBJECT)

static void
clear_term (gpointer term)
{
  g_free (((SiftTerm *) term)->item);
}

static void
sift_filter_finalize (GObject *object)
{
  g_array_unref (SIFT_FILTER (object)->terms);
  G_OBJECT_CLASS (sift_filter_parent_class)->finalize (object);
}

static void
sift_filter_class_init (SiftFilterClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sift_filter_finalize;
}

static void
sift_filter_init (SiftFilter *self)
{
  self->terms = sift_array_new (SiftTerm);
  g_array_set_clear_func (self->terms, clear_term);
}

SiftFilter *
sift_filter_new (void)
{
  return g_object_new (SIFT_TYPE_FILTER, NULL);
}

guint
sift_filter_get_n_terms (SiftFilter *self)
{
  return self->terms->len;
}

const SiftTerm *
sift_filter_get_term (SiftFilter *self, guint position)
{
  return sift_array_at (self->terms, SiftTerm, position);
}

static int
compare_terms (const SiftTerm *a, const SiftTerm *b)
{
  if (a->sense != b->sense)
    return SIFT_COMPARE (a->sense, b->sense);
  if (a->key != b->key)
    return SIFT_COMPARE (a->key, b->key);
  if (a->id != b->id)
    return SIFT_COMPARE (a->id, b->id);
  return strcmp (a->item, b->item);
}

/* Takes the term's item. */
static void
take_term (SiftFilter *self, SiftTerm term)
{
  guint low = 0;
  guint high = self->terms->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;
      int order = compare_terms (&term, sift_filter_get_term (self, middle));

      if (order == 0)
        {
          clear_term (&term);
          return;
        }
      if (order > 0)
        low = middle + 1;
      else
        high = middle;
    }
  g_array_insert_val (self->terms, low, term);
}

void
sift_filter_add_term (SiftFilter *self, const SiftTerm *term)
{
  SiftTerm copy = *term;

  copy.item = g_strdup (term->item);
  take_term (self, copy);
}

SiftFilter *
sift_filter_copy (SiftFilter *self)
{
  SiftFilter *copy = sift_filter_new ();

  g_array_append_vals (copy->terms, self->terms->data, self->terms->len);
  for (guint i = 0; i < copy->terms->len; i++)
    sift_array_at (copy->terms, SiftTerm, i)->item = g_strdup (sift_filter_get_term (self, i)->item);
  return copy;
}

gboolean
sift_filter_equal (SiftFilter *self, SiftFilter *other)
{
  if (self->terms->len != other->terms->len)
    return FALSE;
  for (guint i = 0; i < self->terms->len; i++)
    if (compare_terms (sift_filter_get_term (self, i), sift_filter_get_term (other, i)) != 0)
      return FALSE;
  return TRUE;
}

static void
add_id (SiftFilter *self, SiftKey key, SiftSense sense, gint32 id, guint32 lifetime)
{
  char *item = lifetime > 0 ? g_strdup_printf ("%d@%u", id, lifetime) : g_strdup_printf ("%d", id);

  take_term (self, (SiftTerm){ key, sense, item, .id = id, .last_id = id, .lifetime = lifetime });
}

static gboolean
add_task_id (SiftFilter *self, SiftKey key, SiftSense sense, const char *item, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (item, "@", 2);
  guint64 lifetime = 0;
  gint64 id;

  if (!g_ascii_string_to_signed (parts[0], 10, G_MININT32, G_MAXINT32, &id, NULL) ||
      (parts[1] != NULL && !g_ascii_string_to_unsigned (parts[1], 10, 1, G_MAXUINT32, &lifetime, NULL)))
    return sift_fail (error, SIFT_ERROR_BAD_FILTER,
                      _ ("“%s” is not an id like 4711 or 4711@2; for names use --process or --comms"), item);
  add_id (self, key, sense, (gint32) id, (guint32) lifetime);
  return TRUE;
}

static gboolean
add_numbers (SiftFilter *self, SiftKey key, SiftSense sense, const char *item, GError **error)
{
  g_auto (GStrv) ends = g_strsplit (item, "-", 2);
  guint64 first, last;

  if (!g_ascii_string_to_unsigned (g_strstrip (ends[0]), 10, 0, G_MAXINT32, &first, NULL) ||
      !g_ascii_string_to_unsigned (ends[1] != NULL ? g_strstrip (ends[1]) : ends[0], 10, first, G_MAXINT32,
                                   &last, NULL))
    return sift_fail (error, SIFT_ERROR_BAD_FILTER,
                      _ ("“%s” is not a number like 0, or a rising range like 2-3"), item);
  if (first == last)
    add_id (self, key, sense, (gint32) first, 0);
  else
    take_term (self, (SiftTerm){ key, sense, g_strdup_printf ("%d-%d", (gint32) first, (gint32) last),
                                 (gint32) first, (gint32) last });
  return TRUE;
}

static gboolean
add_item (SiftFilter *self, SiftKey key, SiftSense sense, const char *item, GError **error)
{
  SiftTimeRange range;

  switch (sift_key_get_info (key)->type)
    {
    case SIFT_KEY_TYPE_TASK_ID:
      return add_task_id (self, key, sense, item, error);
    case SIFT_KEY_TYPE_NUMBER:
      return add_numbers (self, key, sense, item, error);
    case SIFT_KEY_TYPE_TIME:
      if (!sift_time_range_parse (&range, item, error))
        return FALSE;
      take_term (self, (SiftTerm){ key, sense, sift_time_range_to_string (&range), .range = range });
      return TRUE;
    default:
      take_term (self, (SiftTerm){ key, sense, sift_pattern_normalize (item) });
      return TRUE;
    }
}

/* A line of ids or numbers may be a list too, as pgrep and /sys write them. */
static gboolean
add_line (SiftFilter *self, SiftKey key, SiftSense sense, const char *line, GError **error)
{
  SiftKeyType type = sift_key_get_info (key)->type;
  g_auto (GStrv) items = g_strsplit_set (line,
                                         type == SIFT_KEY_TYPE_TASK_ID  ? ", \t\r\n"
                                         : type == SIFT_KEY_TYPE_NUMBER ? ","
                                                                        : "",
                                         -1);

  for (char **item = items; *item != NULL; item++)
    if (**item != '\0' && !add_item (self, key, sense, *item, error))
      return FALSE;
  return TRUE;
}

static gboolean
add_list_file (SiftFilter *self, SiftKey key, SiftSense sense, const char *path, GError **error)
{
  g_auto (GStrv) lines = sift_filter_lines_read (path, error);

  for (guint i = 0; lines != NULL && lines[i] != NULL; i++)
    if (!add_line (self, key, sense, lines[i], error))
      return sift_filter_lines_blame (path, i, error);
  return lines != NULL;
}

gboolean
sift_filter_add_from (SiftFilter *self,
                      SiftKey key,
                      SiftSense sense,
                      const char *value,
                      const char *folder,
                      GError **error)
{
  SiftKeyType type = sift_key_get_info (key)->type;
  g_autoptr (SiftFilter) added = sift_filter_new ();
  g_auto (GStrv) items = NULL;

  if (type == SIFT_KEY_TYPE_TIME || type == SIFT_KEY_TYPE_SWITCH)
    items = g_strdupv ((char *[]){ (char *) value, NULL });
  else
    items = sift_pattern_split_list (value, type == SIFT_KEY_TYPE_EVENT);
  for (char **item = items; *item != NULL; item++)
    {
      g_autofree char *path = g_str_has_prefix (*item, SIFT_LIST_FILE_PREFIX)
                                  ? sift_filter_lines_find (folder, *item + strlen (SIFT_LIST_FILE_PREFIX))
                                  : NULL;
      /* The index made its names valid in the same way, so a name with stray bytes still matches. */
      g_autofree char *valid = g_utf8_make_valid (*item, -1);

      if (path != NULL
              ? !add_list_file (added, key, sense, path, error)
              : !(type == SIFT_KEY_TYPE_TASK_ID ? add_line : add_item) (added, key, sense, valid, error))
        return FALSE;
    }

  /* An unset shell variable must not turn "only these" into "everything". */
  if (added->terms->len == 0 && sense == SIFT_KEEP)
    return sift_fail (error, SIFT_ERROR_BAD_FILTER, _ ("The list for --%s is empty"),
                      sift_key_get_info (key)->flag);
  for (guint i = 0; i < added->terms->len; i++)
    sift_filter_add_term (self, sift_filter_get_term (added, i));
  return TRUE;
}

gboolean
sift_filter_add (SiftFilter *self, SiftKey key, SiftSense sense, const char *value, GError **error)
{
  return sift_filter_add_from (self, key, sense, value, NULL, error);
}

void
sift_filter_add_task (SiftFilter *self, SiftKey key, SiftSense sense, const SiftIndex *index, guint32 task)
{
  if (key == SIFT_KEY_PID)
    {
      const SiftProcessInfo *process = sift_index_get_process (index, task);

      add_id (self, key, sense, process->pid, process->id_is_reused ? process->lifetime : 0);
    }
  else
    {
      const SiftThreadInfo *thread = sift_index_get_thread (index, task);

      add_id (self, key, sense, thread->tid, thread->id_is_reused ? thread->lifetime : 0);
    }
}

void
sift_filter_remove_term (SiftFilter *self, guint position)
{
  g_array_remove_index (self->terms, position);
}

void
sift_filter_remove_key (SiftFilter *self, SiftKey key)
{
  for (guint i = self->terms->len; i-- > 0;)
    if (sift_filter_get_term (self, i)->key == key)
      sift_filter_remove_term (self, i);
}

void
sift_filter_tidy (SiftFilter *self)
{
  if (!sift_filter_has (self, SIFT_KEY_PID, SIFT_KEEP) &&
      !sift_filter_has (self, SIFT_KEY_PROCESS, SIFT_KEEP))
    sift_filter_remove_key (self, SIFT_KEY_WITH_CHILDREN);
}

gboolean
sift_filter_has (SiftFilter *self, SiftKey key, SiftSense sense)
{
  for (guint i = 0; i < self->terms->len; i++)
    if (sift_filter_get_term (self, i)->key == key && sift_filter_get_term (self, i)->sense == sense)
      return TRUE;
  return FALSE;
}

gboolean
sift_filter_has_scope (SiftFilter *self, SiftScope scope)
{
  for (guint i = 0; i < self->terms->len; i++)
    if (sift_key_get_info (sift_filter_get_term (self, i)->key)->scope == scope)
      return TRUE;
  return FALSE;
}

gboolean
sift_filter_needs_stacks (SiftFilter *self)
{
  for (guint i = 0; i < self->terms->len; i++)
    if (sift_scope_needs_stacks (sift_key_get_info (sift_filter_get_term (self, i)->key)->scope))
      return TRUE;
  return FALSE;
}
