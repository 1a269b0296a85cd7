#include "config.h"

#include "model/sift-filter.h"

#include <glib/gi18n-lib.h>

#include "model/sift-pattern.h"

#define LIST_FILE_PREFIX "file://"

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

static void
add_terms_of (SiftFilter *filter, SiftFilter *other)
{
  for (guint i = 0; i < other->terms->len; i++)
    {
      SiftTerm term = *sift_filter_get_term (other, i);

      term.item = g_strdup (term.item);
      take_term (filter, term);
    }
}

SiftFilter *
sift_filter_copy (SiftFilter *self)
{
  SiftFilter *copy = sift_filter_new ();

  add_terms_of (copy, self);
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

  take_term (self, (SiftTerm){ key, sense, item, .id = id, .lifetime = lifetime });
}

static void
add_range (SiftFilter *self, SiftSense sense, const SiftTimeRange *range)
{
  take_term (self, (SiftTerm){ SIFT_KEY_TIME, sense, sift_time_range_to_string (range), .range = *range });
}

static gboolean
add_item (SiftFilter *self, SiftKey key, SiftSense sense, const char *item, GError **error)
{
  g_auto (GStrv) parts = NULL;
  SiftTimeRange range;
  gint64 id;
  guint64 lifetime = 0;

  switch (sift_key_get_info (key)->type)
    {
    case SIFT_KEY_TYPE_NAME:
    case SIFT_KEY_TYPE_EVENT:
      take_term (self, (SiftTerm){ key, sense, sift_pattern_normalize (item) });
      return TRUE;

    case SIFT_KEY_TYPE_TIME:
      if (!sift_time_range_parse (&range, item, error))
        return FALSE;
      add_range (self, sense, &range);
      return TRUE;

    default:
      parts = g_strsplit (item, "@", 2);
      if (!g_ascii_string_to_signed (parts[0], 10, G_MININT32, G_MAXINT32, &id, NULL) ||
          (parts[1] != NULL && !g_ascii_string_to_unsigned (parts[1], 10, 1, G_MAXUINT32, &lifetime, NULL)))
        return sift_fail (error, SIFT_ERROR_BAD_FILTER,
                          _ ("“%s” is not an id like 4711 or 4711@2; for names use --process or --comms"),
                          item);
      add_id (self, key, sense, (gint32) id, (guint32) lifetime);
      return TRUE;
    }
}

static gboolean
add_lines_of_file (SiftFilter *self, SiftKey key, SiftSense sense, const char *path, GError **error)
{
  g_autofree char *text = NULL;
  g_auto (GStrv) lines = NULL;
  gsize size;

  if (!g_file_get_contents (path, &text, &size, error))
    return FALSE;
  if (!g_utf8_validate_len (text, size, NULL))
    return sift_fail (error, SIFT_ERROR_BAD_FILTER, _ ("The list “%s” is not UTF-8 text; save it as UTF-8"),
                      path);

  lines = g_strsplit_set (
      text + (g_str_has_prefix (text, SIFT_BYTE_ORDER_MARK) ? strlen (SIFT_BYTE_ORDER_MARK) : 0), "\r\n", -1);
  for (char **line = lines; *line != NULL; line++)
    if (*g_strstrip (*line) != '\0' && !add_item (self, key, sense, *line, error))
      {
        g_prefix_error (error, "%s: ", path);
        return FALSE;
      }
  return TRUE;
}

static gboolean
add_item_or_file (SiftFilter *self, SiftKey key, SiftSense sense, const char *item, GError **error)
{
  if (g_str_has_prefix (item, LIST_FILE_PREFIX))
    return add_lines_of_file (self, key, sense, item + strlen (LIST_FILE_PREFIX), error);
  return add_item (self, key, sense, item, error);
}

gboolean
sift_filter_add (SiftFilter *self, SiftKey key, SiftSense sense, const char *value, GError **error)
{
  g_autoptr (SiftFilter) added = sift_filter_new ();
  /* The index made its names valid in the same way, so a name with stray bytes still matches. */
  g_autofree char *valid = g_utf8_make_valid (value, -1);
  g_auto (GStrv) items = NULL;

  if (sift_key_get_info (key)->type == SIFT_KEY_TYPE_TIME)
    items = g_strdupv ((char *[]){ valid, NULL });
  else
    items = sift_pattern_split_list (valid, sift_key_get_info (key)->type == SIFT_KEY_TYPE_EVENT &&
                                                !g_str_has_prefix (valid, LIST_FILE_PREFIX));
  for (char **item = items; *item != NULL; item++)
    if (!add_item_or_file (added, key, sense, *item, error))
      return FALSE;

  /* An unset shell variable must not turn "only these" into "everything". */
  if (added->terms->len == 0 && sense == SIFT_KEEP)
    return sift_fail (error, SIFT_ERROR_BAD_FILTER, _ ("The list for --%s is empty"),
                      sift_key_get_info (key)->flag);
  add_terms_of (self, added);
  return TRUE;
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
sift_filter_add_span (SiftFilter *self, SiftSense sense, SiftSpan span)
{
  add_range (
      self, sense,
      &(SiftTimeRange){ { SIFT_BOUND_ABSOLUTE, span.start_ns }, { SIFT_BOUND_ABSOLUTE, span.end_ns } });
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

GStrv
sift_filter_to_arguments (SiftFilter *self)
{
  GPtrArray *arguments = g_ptr_array_new ();

  for (guint i = 0; i < self->terms->len;)
    {
      const SiftTerm *first = sift_filter_get_term (self, i++);
      const SiftKeyInfo *key = sift_key_get_info (first->key);
      GString *argument = g_string_new (first->sense == SIFT_EXCLUDE ? "--exclude-" : "--");

      g_string_append_printf (argument, "%s=%s", key->flag, first->item);
      /* In a list, the slashes of two events could pair up. */
      for (; i < self->terms->len && key->type != SIFT_KEY_TYPE_TIME && key->type != SIFT_KEY_TYPE_EVENT; i++)
        {
          const SiftTerm *next = sift_filter_get_term (self, i);

          if (next->key != first->key || next->sense != first->sense)
            break;
          g_string_append_printf (argument, ",%s", next->item);
        }
      g_ptr_array_add (arguments, g_string_free (argument, FALSE));
    }
  g_ptr_array_add (arguments, NULL);
  return (GStrv) g_ptr_array_free (arguments, FALSE);
}

char *
sift_filter_to_string (SiftFilter *self)
{
  static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_=,.+%@:/";
  g_auto (GStrv) arguments = sift_filter_to_arguments (self);

  for (char **argument = arguments; *argument != NULL; argument++)
    if ((*argument)[strspn (*argument, plain)] != '\0')
      {
        g_autofree char *unquoted = *argument;

        *argument = g_shell_quote (unquoted);
      }
  return g_strjoinv (" ", arguments);
}
