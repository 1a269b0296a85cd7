#include "analysis/sift-report-values.h"

#include "model/sift-stable-name.h"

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

/* A stable value has the name that it is matched by as its first alias. Its own name and path are those of
 * the first that was met. */
static SiftKeyValue
get_stable_part (const SiftKeyValue *value)
{
  return (SiftKeyValue){ value->is_known, value->aliases[0], value->number };
}

static guint
hash_stable_value (gconstpointer value)
{
  SiftKeyValue part = get_stable_part (value);

  return hash_value (&part);
}

static gboolean
are_stably_equal (gconstpointer a, gconstpointer b)
{
  SiftKeyValue parts[] = { get_stable_part (a), get_stable_part (b) };

  return are_equal (&parts[0], &parts[1]);
}

void
sift_report_values_init (SiftReportValues *self, SiftKey key, gboolean has_inlined, gboolean is_stable)
{
  const SiftKeyInfo *info = sift_key_get_info (key);

  *self = (SiftReportValues){
    .key = key,
    .scope = info->scope,
    .has_inlined = has_inlined && info->type == SIFT_KEY_TYPE_FUNCTION,
    .stable_names = is_stable ? g_string_chunk_new (1024) : NULL,
    .distinct = g_hash_table_new_full (is_stable ? hash_stable_value : hash_value,
                                       is_stable ? are_stably_equal : are_equal, g_free, NULL),
  };
}

void
sift_report_values_bind (SiftReportValues *self, const SiftIndex *index, const SiftStackSet *stacks)
{
  gsize n_ids = sift_scope_needs_stacks (self->scope) ? sift_interner_get_count (stacks->sites)
                                                      : sift_scope_count_ids (self->scope, index);

  self->index = index;
  self->stacks = stacks;
  g_free (self->of_id);
  self->of_id = g_new0 (const SiftKeyValue *, n_ids + 1);
}

void
sift_report_values_clear (SiftReportValues *self)
{
  g_clear_pointer (&self->distinct, g_hash_table_unref);
  g_clear_pointer (&self->stable_names, g_string_chunk_free);
  g_clear_pointer (&self->of_id, g_free);
}

static void
make_stable (SiftReportValues *self, SiftKeyValue *value)
{
  SiftKeyType type = sift_key_get_info (self->key)->type;
  g_autofree char *name = value->name != NULL ? sift_stable_name_dup (type, value->name) : NULL;
  const char *stable = g_strcmp0 (name, value->name) != 0
                           ? g_string_chunk_insert_const (self->stable_names, name)
                           : value->name;

  value->aliases[0] = stable != NULL ? sift_stable_name_get_key (type, stable) : NULL;
  if (type == SIFT_KEY_TYPE_FUNCTION)
    value->name = stable;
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
  SiftKeyValue *kept;

  if (self->stable_names != NULL)
    make_stable (self, &value);
  if ((kept = g_hash_table_lookup (self->distinct, &value)) == NULL)
    {
      kept = g_memdup2 (&value, sizeof value);
      g_hash_table_add (self->distinct, kept);
    }
  /* Of two spellings, a filter finds both by the shorter. */
  else if (self->stable_names != NULL && sift_key_get_info (self->key)->type == SIFT_KEY_TYPE_FUNCTION &&
           value.is_known && strlen (value.name) < strlen (kept->name))
    kept->name = value.name;
  return kept;
}
