#include "app/record/sift-record-history.h"

#include "app/preferences/sift-settings.h"

#define CHOICES_KEY "record-choices"
#define COMMANDS_KEY "recent-commands"
#define MOST_COMMANDS 4

SiftRecordChoices *
sift_record_history_dup_choices (void)
{
  GSettings *settings = sift_settings_get_shared ();
  g_autoptr (GVariant) stored = settings != NULL ? g_settings_get_value (settings, CHOICES_KEY) : NULL;

  return sift_record_choices_new (stored);
}

GVariant *
sift_record_history_dup_commands (void)
{
  GSettings *settings = sift_settings_get_shared ();

  return settings != NULL ? g_settings_get_value (settings, COMMANDS_KEY)
                          : g_variant_ref_sink (g_variant_new ("a(ss)", NULL));
}

static void
add_command (GSettings *settings, const SiftRecordChoices *choices)
{
  g_autoptr (GVariant) newest =
      g_variant_ref_sink (g_variant_new ("(ss)", choices->command, choices->working_folder));
  g_autoptr (GVariant) before = g_settings_get_value (settings, COMMANDS_KEY);
  g_autoptr (GVariantBuilder) after = g_variant_builder_new (G_VARIANT_TYPE ("a(ss)"));

  g_variant_builder_add_value (after, newest);
  for (gsize i = 0, count = 1; i < g_variant_n_children (before) && count < MOST_COMMANDS; i++)
    {
      g_autoptr (GVariant) earlier = g_variant_get_child_value (before, i);

      if (g_variant_equal (earlier, newest))
        continue;
      g_variant_builder_add_value (after, earlier);
      count++;
    }
  g_settings_set_value (settings, COMMANDS_KEY, g_variant_builder_end (after));
}

static void
store_without_command (GSettings *settings, const SiftRecordChoices *choices)
{
  SiftRecordChoices rest = *choices;

  rest.command = rest.working_folder = "";
  g_settings_set_value (settings, CHOICES_KEY, sift_record_choices_to_variant (&rest));
}

void
sift_record_history_add (const SiftRecordChoices *choices, gboolean keeps_commands)
{
  GSettings *settings = sift_settings_get_shared ();

  if (settings == NULL)
    return;
  if (keeps_commands)
    g_settings_set_value (settings, CHOICES_KEY, sift_record_choices_to_variant (choices));
  else
    store_without_command (settings, choices);
  if (keeps_commands && choices->target == SIFT_TARGET_COMMAND)
    add_command (settings, choices);
}

void
sift_record_history_forget_commands (void)
{
  g_autoptr (SiftRecordChoices) choices = sift_record_history_dup_choices ();
  GSettings *settings = sift_settings_get_shared ();

  if (settings == NULL)
    return;
  store_without_command (settings, choices);
  g_settings_reset (settings, COMMANDS_KEY);
}
