#include "record/sift-record-choices.h"

static const struct
{
  const char *key;
  glong offset;
  const char *otherwise;
} texts[] = {
  { "command", G_STRUCT_OFFSET (SiftRecordChoices, command), "" },
  { "working-folder", G_STRUCT_OFFSET (SiftRecordChoices, working_folder), "" },
  { "events", G_STRUCT_OFFSET (SiftRecordChoices, events), "" },
  /* Not a round number, which could keep step with a timer of the program's. */
  { "rate", G_STRUCT_OFFSET (SiftRecordChoices, rate), "999" },
  { "more-flags", G_STRUCT_OFFSET (SiftRecordChoices, more_flags), "" },
  { "save-folder", G_STRUCT_OFFSET (SiftRecordChoices, save_folder), "~/perf-recordings" },
};

SiftRecordChoices *
sift_record_choices_new (GVariant *stored)
{
  g_autoptr (GVariantDict) values = g_variant_dict_new (stored);
  SiftRecordChoices *self = g_new0 (SiftRecordChoices, 1);
  guint32 number;

  self->processes = sift_array_new (SiftProcessId);
  self->typed_pids = g_strdup ("");
  self->wants_compression = TRUE;
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      const char *text = texts[i].otherwise;

      g_variant_dict_lookup (values, texts[i].key, "&s", &text);
      G_STRUCT_MEMBER (char *, self, texts[i].offset) = g_strdup (text);
    }
  if (g_variant_dict_lookup (values, "target", "u", &number) && number < SIFT_N_TARGETS)
    self->target = number;
  if (g_variant_dict_lookup (values, "stacks", "u", &number) && number < SIFT_N_STACK_METHODS)
    self->stacks = number;
  g_variant_dict_lookup (values, "off-cpu", "b", &self->wants_off_cpu);
  g_variant_dict_lookup (values, "compress", "b", &self->wants_compression);
  return self;
}

SiftRecordChoices *
sift_record_choices_copy (const SiftRecordChoices *self)
{
  SiftRecordChoices *copy = g_memdup2 (self, sizeof *self);

  copy->processes = g_array_copy (self->processes);
  copy->typed_pids = g_strdup (self->typed_pids);
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    G_STRUCT_MEMBER (char *, copy, texts[i].offset) =
        g_strdup (G_STRUCT_MEMBER (char *, self, texts[i].offset));
  return copy;
}

void
sift_record_choices_free (SiftRecordChoices *self)
{
  g_array_unref (self->processes);
  g_free (self->typed_pids);
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    g_free (G_STRUCT_MEMBER (char *, self, texts[i].offset));
  g_free (self);
}

GVariant *
sift_record_choices_to_variant (const SiftRecordChoices *self)
{
  g_autoptr (GVariantDict) values = g_variant_dict_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    g_variant_dict_insert (values, texts[i].key, "s", G_STRUCT_MEMBER (char *, self, texts[i].offset));
  g_variant_dict_insert (values, "target", "u", self->target);
  g_variant_dict_insert (values, "stacks", "u", self->stacks);
  g_variant_dict_insert (values, "off-cpu", "b", self->wants_off_cpu);
  g_variant_dict_insert (values, "compress", "b", self->wants_compression);
  return g_variant_dict_end (values);
}
