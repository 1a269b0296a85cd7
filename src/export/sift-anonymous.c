#include "export/sift-anonymous.h"

#include "util/sift-text.h"

/* Folders inside a name, as in "JS:*main /srv/app.js:1" or "(lambda at src/a.cpp:3:5)". Those of an absolute
 * path may hold spaces. */
#define FOLDERS_IN_NAME                                                                                      \
  "(?:^|(?<=[\\s(\\[<@='\":]))(?:/(?![\\s=(])|(?<=.)(?!operator)[\\w.~+-]+/)(?:[^/:]*/)*"

static GVariant *
strip_header (GVariant *header)
{
  g_auto (GVariantDict) edited = G_VARIANT_DICT_INIT (header);

  g_variant_dict_remove (&edited, "hostname");
  g_variant_dict_remove (&edited, "cmdline");
  g_variant_dict_remove (&edited, "build_ids");
  return g_variant_ref_sink (g_variant_dict_end (&edited));
}

static void
strip_index (SiftIndex *self)
{
  self->header = strip_header (self->header);
  self->binaries = g_array_copy (self->binaries);
  for (guint32 i = 0; i < self->binaries->len; i++)
    {
      SiftBinary *binary = sift_array_at (self->binaries, SiftBinary, i);

      binary->path = binary->raw_path = binary->name;
    }
}

static guint32
cut_path (SiftStackSet *self, const SiftStackSet *original, guint32 path)
{
  const char *name = sift_path_get_name (sift_stack_set_get_text (original, path));
  const char *backslash = strrchr (name, '\\');

  return sift_interner_add_text (self->strings, backslash != NULL ? backslash + 1 : name, -1);
}

/* Returns the new id of each. Functions that differed only in a folder become one, and so do sites. */
static guint32 *
strip_functions (SiftStackSet *self, const SiftStackSet *original)
{
  g_autoptr (GRegex) folders = g_regex_new (FOLDERS_IN_NAME, G_REGEX_DOTALL, 0, NULL);
  guint32 n_functions = sift_interner_get_count (original->functions);
  guint32 *ids = g_new (guint32, (gsize) n_functions + 1);

  for (guint32 i = 0; i < n_functions; i++)
    {
      SiftFunction function = *sift_stack_set_get_function (original, i);
      const char *name = sift_stack_set_get_text (original, function.name);
      g_autofree char *cut = strchr (name, '/') != NULL
                                 ? g_regex_replace_literal (folders, name, -1, 0, "", 0, NULL)
                                 : g_strdup (name);

      function.name = sift_interner_add_text (self->strings, cut, -1);
      function.file = cut_path (self, original, function.file);
      ids[i] = sift_interner_add (self->functions, &function, sizeof function);
    }
  return ids;
}

static void
strip_stacks (SiftStackSet *self, const SiftStackSet *original)
{
  guint32 n_sites = sift_interner_get_count (original->sites);
  g_autofree guint32 *site_ids = g_new (guint32, (gsize) n_sites + 1);
  g_autofree guint32 *function_ids = NULL;

  self->strings = sift_interner_new_for_text ();
  self->functions = sift_interner_new ();
  self->sites = sift_interner_new ();
  self->frames = g_array_copy (original->frames);
  self->outcomes = sift_array_new (SiftBinaryOutcome);
  for (guint32 i = 0; i < original->outcomes->len; i++)
    sift_array_add (self->outcomes,
                    &(SiftBinaryOutcome){ .build_id = sift_stack_set_get_outcome (original, i)->build_id });
  function_ids = strip_functions (self, original);

  /* A site comes after the one that it is inlined at. */
  for (guint32 i = 0; i < n_sites; i++)
    {
      SiftSite site = *sift_stack_set_get_site (original, i);

      site.function = function_ids[site.function];
      site.file = cut_path (self, original, site.file);
      site.inlined_at = site.inlined_at != SIFT_NONE ? site_ids[site.inlined_at] : SIFT_NONE;
      site_ids[i] = sift_interner_add (self->sites, &site, sizeof site);
    }
  for (guint32 i = 0; i < self->frames->len; i++)
    g_array_index (self->frames, SiftFrame, i).site = site_ids[sift_stack_set_get_frame (original, i)->site];
}

SiftAnonymous *
sift_anonymous_new (const SiftIndex *index, const SiftStackSet *stacks)
{
  SiftAnonymous *self = g_new (SiftAnonymous, 1);

  *self = (SiftAnonymous){ *index, *stacks };
  self->stacks.atlases = sift_atlas_memos_new ();
  strip_index (&self->index);
  strip_stacks (&self->stacks, stacks);
  return self;
}

void
sift_anonymous_free (SiftAnonymous *self)
{
  sift_atlas_memos_free (self->stacks.atlases);
  g_variant_unref (self->index.header);
  g_array_unref (self->index.binaries);
  sift_interner_free (self->stacks.strings);
  sift_interner_free (self->stacks.functions);
  sift_interner_free (self->stacks.sites);
  g_array_unref (self->stacks.frames);
  g_array_unref (self->stacks.outcomes);
  g_free (self);
}
