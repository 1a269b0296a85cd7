#include "config.h"

#include "analysis/sift-book.h"

#include <glib/gi18n-lib.h>

#include "util/sift-text.h"

gpointer
sift_book_alloc (gsize size, const SiftIndex *index)
{
  SiftBook *self = g_atomic_rc_box_alloc0 (size);

  self->index = index;
  self->events = sift_array_new (SiftBookEvent);
  return self;
}

SiftBook *
sift_book_ref (SiftBook *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_book (gpointer data)
{
  SiftBook *self = data;

  self->clear (self);
  g_array_unref (self->events);
}

void
sift_book_unref (SiftBook *self)
{
  g_atomic_rc_box_release_full (self, clear_book);
}

GArray *
sift_book_choose_events (const SiftSelection *selection, guint32 first)
{
  const SiftIndex *index = selection->index;
  guint32 n_events = sift_scope_count_ids (SIFT_SCOPE_EVENT, index);
  g_autofree guint8 *is_selected = g_new0 (guint8, n_events);
  GArray *events = sift_array_new (guint32);

  for (guint32 i = 0; i < selection->n_rows; i++)
    is_selected[index->rows.event[selection->rows[i]]] = TRUE;
  for (guint i = 0; i < selection->waits->len; i++)
    is_selected[sift_index_get_wait_event (
        index, sift_index_get_wait (index, sift_selection_get_piece (selection, i)->wait)->kind)] = TRUE;

  sift_array_add (events, &first);
  for (guint32 event = 0; event < n_events; event++)
    if (is_selected[event] && event != first &&
        !(event < index->events->len && sift_index_get_event (index, event)->is_sched_switch &&
          selection->waits->len > 0))
      sift_array_add (events, &event);
  return events;
}

SiftEntry *
sift_book_add_entry (const SiftBook *self, GPtrArray *entries, SiftKey key, SiftKeyValue value)
{
  SiftEntry *entry = g_malloc0 (sizeof *entry + self->events->len * sizeof (SiftCosts));

  entry->key = key;
  entry->value = value;
  g_ptr_array_add (entries, entry);
  return entry;
}

GPtrArray *
sift_entries_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) sift_entry_free);
}

void
sift_entry_free (SiftEntry *self)
{
  g_clear_pointer (&self->sources, g_array_unref);
  g_free (self);
}

gboolean
sift_entry_get_function (const SiftEntry *self, SiftFunctionKey *function)
{
  *function = (SiftFunctionKey){ self->value.is_known ? self->value.name : "", self->value.path };
  return sift_key_get_info (self->key)->type == SIFT_KEY_TYPE_FUNCTION;
}

char *
sift_entry_dup_title (const SiftEntry *self)
{
  g_autofree char *text = NULL;
  SiftFunctionKey function;

  if (sift_entry_get_function (self, &function))
    return sift_function_key_dup_title (&function);
  if (!self->value.is_known)
    return g_strdup (_ ("[unknown]"));
  text = sift_key_value_to_string (&self->value);
  if (self->key == SIFT_KEY_CPU)
    return g_strdup_printf (_ ("CPU %s"), text);
  if (self->key == SIFT_KEY_SOCKET)
    return g_strdup_printf (_ ("Socket %s"), text);
  if (self->remark != NULL)
    {
      g_autofree char *name = sift_dup_printable (self->remark);

      return g_strdup_printf ("%s (#%s)", name, text);
    }
  return sift_dup_printable (text);
}
