#include "config.h"

#include "analysis/sift-call-labels.h"

#include <glib/gi18n-lib.h>

#include "util/sift-id-table.h"
#include "util/sift-sort.h"

struct _SiftCallLabels
{
  const SiftIndex *index;
  const SiftStackSet *stacks;
  gboolean ignores_binaries;

  GArray *labels;
  SiftInterner *identities; /* numbered like the labels */
  SiftIdTable *label_of_group;
};

const char *
sift_call_label_get_binary_name (const SiftCallLabel *self)
{
  return self->index != NULL ? sift_index_get_binary_name (self->index, self->binary) : "";
}

SiftFunctionKey
sift_call_label_get_function (const SiftCallLabel *self)
{
  if (self->index == NULL)
    return (SiftFunctionKey){ self->name, "" };
  return (SiftFunctionKey){
    self->name, sift_index_get_text (self->index, sift_index_get_binary (self->index, self->binary)->path)
  };
}

char *
sift_call_label_dup_text (const SiftCallLabel *self)
{
  SiftFunctionKey function = { self->name, sift_call_label_get_binary_name (self) };
  g_autofree char *title = NULL;

  if (self->role == SIFT_CALL_ROOT)
    return g_strdup (C_ ("the root of a call tree", "all"));
  if (self->role == SIFT_CALL_NO_STACK)
    return g_strdup (_ ("[no stack]"));
  if (self->name == NULL)
    return g_strdup_printf ("%" G_GINT64_FORMAT, self->number);
  title = sift_function_key_dup_title (&function);
  return self->number != 0 ? g_strdup_printf ("%s (#%" G_GINT64_FORMAT ")", title, self->number)
                           : g_steal_pointer (&title);
}

static guint32
add (SiftCallLabels *self, const SiftCallLabel *label, guint64 first, guint64 second)
{
  guint64 identity[] = { label->role, first, second };
  guint32 id = sift_interner_add (self->identities, identity, sizeof identity);

  if (id == self->labels->len)
    sift_array_add (self->labels, label);
  return id;
}

SiftCallLabels *
sift_call_labels_new (const SiftIndex *index, const SiftStackSet *stacks, gboolean ignores_binaries)
{
  SiftCallLabels *self = g_new (SiftCallLabels, 1);

  *self = (SiftCallLabels){ index,
                            stacks,
                            ignores_binaries,
                            sift_array_new (SiftCallLabel),
                            sift_interner_new (),
                            sift_id_table_new (sizeof (guint32)) };
  add (self, &(SiftCallLabel){ SIFT_CALL_ROOT, "" }, 0, 0);
  return self;
}

void
sift_call_labels_free (SiftCallLabels *self)
{
  g_array_unref (self->labels);
  sift_interner_free (self->identities);
  sift_id_table_free (self->label_of_group);
  g_free (self);
}

/* As in a report, binaries are one if their paths are. */
guint32
sift_call_labels_add_function (SiftCallLabels *self, guint32 id)
{
  const SiftFunction *function = sift_stack_set_get_function (self->stacks, id);
  const SiftBinary *binary = sift_index_get_binary (self->index, function->binary);
  SiftCallLabel label = { SIFT_CALL_FUNCTION, sift_stack_set_get_text (self->stacks, function->name),
                          .index = self->index, .binary = function->binary };

  if (!self->ignores_binaries)
    return add (self, &label, function->name, binary->path);
  if (function->name != 0)
    label.binary = 0;
  return add (self, &label, function->name, function->name == 0 ? binary->name : 0);
}

guint32
sift_call_labels_add_group (SiftCallLabels *self, SiftKey key, guint32 id)
{
  guint32 *label = sift_id_table_get (self->label_of_group, id);

  if (G_UNLIKELY (*label == 0))
    {
      SiftKeyValue value = sift_key_get_info (key)->get (self->index, self->stacks, id);
      SiftCallLabel group = { SIFT_CALL_GROUP, value.is_known ? value.name : "",
                              value.is_known ? value.number : 0 };

      if (key == SIFT_KEY_TID)
        group.name = sift_index_get_text (
            self->index,
            sift_index_get_thread (self->index, sift_index_get_state (self->index, id)->thread)->name);
      /* Names are interned, so equal ones have one address. */
      *label = add (self, &group, (guintptr) group.name, (guint64) group.number);
    }
  return *label;
}

guint32
sift_call_labels_find_group (const SiftCallLabels *self, guint32 id)
{
  guint32 place = sift_id_table_find (self->label_of_group, id);

  return place != SIFT_NONE ? *(guint32 *) sift_id_table_at (self->label_of_group, place) : SIFT_NONE;
}

static int
compare (gconstpointer pointer_a, gconstpointer pointer_b, gpointer data)
{
  const GArray *labels = data;
  const SiftCallLabel *a = sift_array_at (labels, SiftCallLabel, *(const guint32 *) pointer_a);
  const SiftCallLabel *b = sift_array_at (labels, SiftCallLabel, *(const guint32 *) pointer_b);
  int order;

  if ((order = SIFT_COMPARE (a->role, b->role)) != 0 || (order = g_strcmp0 (a->name, b->name)) != 0 ||
      (order = SIFT_COMPARE (a->number, b->number)) != 0 ||
      (order = strcmp (sift_call_label_get_binary_name (a), sift_call_label_get_binary_name (b))) != 0)
    return order;
  return strcmp (sift_call_label_get_function (a).binary, sift_call_label_get_function (b).binary);
}

GArray *
sift_call_label_sort_all (const GArray *labels, guint32 **places)
{
  g_autofree guint32 *order = sift_new_indices (labels->len);
  GArray *sorted = g_array_sized_new (FALSE, FALSE, sizeof (SiftCallLabel), labels->len);

  g_qsort_with_data (order, (int) labels->len, sizeof *order, compare, (gpointer) labels);
  *places = g_new (guint32, labels->len);
  for (guint i = 0; i < labels->len; i++)
    (*places)[order[i]] = sift_array_add (sorted, sift_array_at (labels, SiftCallLabel, order[i]));
  return sorted;
}

GArray *
sift_call_labels_sort (const SiftCallLabels *self, guint32 **places)
{
  return sift_call_label_sort_all (self->labels, places);
}
