#include "config.h"

#include "analysis/sift-function-key.h"

#include <glib/gi18n-lib.h>

#include "model/sift-stable-name.h"
#include "util/sift-text.h"

/* Not translated, like "[truncated]": scripts read it in folded stacks. */
#define UNKNOWN "[unknown]"

static const char *
get_path (const SiftIndex *index, guint32 binary)
{
  return sift_index_get_text (index, sift_index_get_binary (index, binary)->path);
}

SiftFunctionKey
sift_function_key_of (const SiftIndex *index, const SiftStackSet *stacks, const SiftFunction *function)
{
  return (SiftFunctionKey){ sift_stack_set_get_text (stacks, function->name),
                            get_path (index, function->binary) };
}

SiftFunctionKey *
sift_function_key_dup (const SiftFunctionKey *self)
{
  gsize name_size = strlen (self->name) + 1;
  gsize binary_size = self->binary != NULL ? strlen (self->binary) + 1 : 0;
  SiftFunctionKey *copy = g_malloc (sizeof *copy + name_size + binary_size);
  char *text = (char *) (copy + 1);

  copy->name = memcpy (text, self->name, name_size);
  copy->binary = self->binary != NULL ? memcpy (text + name_size, self->binary, binary_size) : NULL;
  return copy;
}

gboolean
sift_function_key_matches (const SiftFunctionKey *self, const SiftFunctionKey *other)
{
  return strcmp (self->name, other->name) == 0 &&
         (self->binary == NULL || g_strcmp0 (self->binary, other->binary) == 0);
}

static gboolean
has_clone (const SiftFunctionKey *self, const SiftFunctionKey *other)
{
  return (self->binary == NULL || strcmp (self->binary, other->binary) == 0) &&
         sift_stable_names_are_equal (SIFT_KEY_TYPE_FUNCTION, self->name, other->name);
}

guint8 *
sift_function_key_mark (const SiftFunctionKey *self, const SiftIndex *index, const SiftStackSet *stacks)
{
  guint32 count = sift_interner_get_count (stacks->functions);
  guint8 *marks = g_new0 (guint8, (gsize) count + 1);

  for (guint pass = 0; pass < 2 && memchr (marks, TRUE, count) == NULL; pass++)
    for (guint32 i = 0; i < count; i++)
      {
        SiftFunctionKey key = sift_function_key_of (index, stacks, sift_stack_set_get_function (stacks, i));

        marks[i] = (guint8) (pass == 0 ? sift_function_key_matches : has_clone) (self, &key);
      }
  return marks;
}

guint8 *
sift_function_key_mark_frames (const guint8 *marks, const SiftStackSet *stacks)
{
  guint8 *holds = g_new0 (guint8, (gsize) stacks->frames->len + 1);

  for (guint32 frame = 0; frame < stacks->frames->len; frame++)
    for (guint32 site = sift_stack_set_get_frame (stacks, frame)->site; site != SIFT_NONE;
         site = sift_stack_set_get_site (stacks, site)->inlined_at)
      holds[frame] |= marks[sift_stack_set_get_site (stacks, site)->function];
  return holds;
}

char *
sift_function_key_dup_title (const SiftFunctionKey *self)
{
  const char *binary = sift_path_get_name (self->binary != NULL ? self->binary : "");
  g_autofree char *bracketed = NULL;

  if (*self->name != '\0')
    return sift_dup_printable (self->name);
  if (*binary == '\0')
    return g_strdup (UNKNOWN);
  bracketed = g_strdup_printf (*binary == '[' ? "%s" : "[%s]", binary);
  return sift_dup_printable (bracketed);
}

char *
sift_function_key_explain (const SiftFunctionKey *self, const SiftIndex *index, const SiftStackSet *stacks)
{
  if (strcmp (self->name, SIFT_TRUNCATED) == 0)
    return g_strdup (_ ("These stacks end before their root. The notices say why"));
  if (*self->name != '\0')
    return NULL;
  if (self->binary == NULL)
    return g_strdup (_ ("These addresses have no names. The notices say why"));
  for (guint32 i = 0; i < index->binaries->len; i++)
    if (sift_stack_set_get_outcome (stacks, i)->trouble != NULL &&
        strcmp (get_path (index, i), self->binary) == 0)
      return sift_dup_printable (sift_stack_set_get_outcome (stacks, i)->trouble->message);
  return g_strdup (*self->binary == '\0' ? _ ("These addresses are in no recorded binary")
                                         : _ ("No symbol of this binary covers these addresses"));
}

char *
sift_function_key_describe (const SiftFunctionKey *self, const SiftIndex *index, const SiftStackSet *stacks)
{
  g_autofree char *title = sift_function_key_dup_title (self);
  g_autofree char *path = sift_dup_printable (self->binary != NULL ? self->binary : "");
  g_autofree char *reason = sift_function_key_explain (self, index, stacks);

  return g_strconcat (title, *path != '\0' ? "\n" : "", path, reason != NULL ? "\n" : "", reason, NULL);
}
