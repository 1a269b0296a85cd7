#include "analysis/sift-report-values.h"

static guint
hash_value (gconstpointer data)
{
  const SiftKeyValue *value = data;

  if (!value->is_known)
    return 0;
  return (value->name != NULL ? g_str_hash (value->name) * 31 : 0) + (guint) value->number;
}

static gboolean
are_equal (gconstpointer a, gconstpointer b)
{
  return sift_key_value_compare (a, b) == 0;
}

void
sift_report_values_init (SiftReportValues *self,
                         SiftKey key,
                         gboolean has_inlined,
                         const SiftIndex *index,
                         const SiftStackSet *stacks)
{
  const SiftKeyInfo *info = sift_key_get_info (key);
  gsize n_ids = sift_scope_needs_stacks (info->scope) ? sift_interner_get_count (stacks->sites)
                                                      : sift_scope_count_ids (info->scope, index);

  *self = (SiftReportValues){
    .key = key,
    .scope = info->scope,
    .has_inlined = has_inlined && info->type == SIFT_KEY_TYPE_FUNCTION,
    .index = index,
    .stacks = stacks,
    .distinct = g_hash_table_new_full (hash_value, are_equal, g_free, NULL),
    .of_id = g_new0 (const SiftKeyValue *, n_ids + 1),
  };
}

void
sift_report_values_clear (SiftReportValues *self)
{
  g_clear_pointer (&self->distinct, g_hash_table_unref);
  g_clear_pointer (&self->of_id, g_free);
}

static SiftKeyValue
ask_key (const SiftReportValues *self, guint32 id)
{
  if (!self->has_inlined || id == SIFT_NONE)
    return sift_key_get_info (self->key)->get (self->index, self->stacks, id);
  return sift_key_get_of_function (
      self->key, self->index, self->stacks,
      sift_stack_set_get_function (self->stacks, sift_stack_set_get_site (self->stacks, id)->function));
}

const SiftKeyValue *
sift_report_values_find (SiftReportValues *self, guint32 id)
{
  SiftKeyValue value = ask_key (self, id);
  SiftKeyValue *kept = g_hash_table_lookup (self->distinct, &value);

  if (kept == NULL)
    {
      kept = g_memdup2 (&value, sizeof value);
      g_hash_table_add (self->distinct, kept);
    }
  return kept;
}
