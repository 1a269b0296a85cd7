#include "config.h"

#include "app/export/sift-export-form.h"

#include <glib/gi18n-lib.h>

#include "app/export/sift-choice-row.h"
#include "app/widgets/sift-widgets.h"

struct _SiftExportForm
{
  GtkBox parent_instance;
  const SiftOverview *overview;
  gboolean is_changing;
  gboolean was_anonymous; /* before a format that cannot be */

  AdwComboRow *format_row;
  AdwComboRow *split_row;
  GtkEditable *slice_row;
  AdwActionRow *compress_row;
  GtkSwitch *compress_switch;
  AdwActionRow *anonymize_row;
  GtkSwitch *anonymize_switch;
  AdwComboRow *version_row;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (SiftExportForm, sift_export_form, GTK_TYPE_BOX)

static SiftChoice
get_choice (SiftExportForm *self, AdwComboRow *row, SiftChoiceFunc get)
{
  return get (self->overview, adw_combo_row_get_selected (row));
}

/* Only the switch is greyed, so that the reason stays readable. */
static void
offer_switch (AdwActionRow *row, GtkSwitch *toggle, SiftChoice choice)
{
  adw_action_row_set_subtitle (row, choice.hint);
  gtk_widget_set_sensitive (GTK_WIDGET (toggle), choice.is_possible);
  if (!choice.is_possible)
    gtk_switch_set_active (toggle, FALSE);
}

static void
follow_format (SiftExportForm *self)
{
  SiftExportFormat format = adw_combo_row_get_selected (self->format_row);
  gboolean has_versions = format == SIFT_EXPORT_PERFPARSER;

  adw_action_row_set_subtitle (ADW_ACTION_ROW (self->format_row),
                               get_choice (self, self->format_row, sift_choice_of_format).hint);
  adw_action_row_set_subtitle (ADW_ACTION_ROW (self->split_row),
                               get_choice (self, self->split_row, sift_choice_of_split).hint);
  gtk_widget_set_visible (GTK_WIDGET (self->slice_row),
                          adw_combo_row_get_selected (self->split_row) == SIFT_SPLIT_TIME);
  offer_switch (self->compress_row, self->compress_switch, sift_choice_to_compress (format));
  /* Trying another format must not lose the wish for privacy. */
  if (gtk_widget_get_sensitive (GTK_WIDGET (self->anonymize_switch)))
    self->was_anonymous = gtk_switch_get_active (self->anonymize_switch);
  gtk_switch_set_active (self->anonymize_switch, self->was_anonymous);
  offer_switch (self->anonymize_row, self->anonymize_switch, sift_choice_to_anonymize (format));
  gtk_widget_set_sensitive (GTK_WIDGET (self->version_row), has_versions);
  adw_action_row_set_subtitle (ADW_ACTION_ROW (self->version_row),
                               has_versions
                                   ? get_choice (self, self->version_row, sift_choice_of_version).hint
                                   : _ ("Only for hotspot’s own format"));
}

static void
on_changed (SiftExportForm *self)
{
  if (self->is_changing)
    return;
  self->is_changing = TRUE;
  follow_format (self);
  self->is_changing = FALSE;
  g_signal_emit (self, changed_signal, 0);
}

void
sift_export_form_show (SiftExportForm *self, const SiftExportOptions *options)
{
  self->is_changing = TRUE;
  adw_combo_row_set_selected (self->format_row, options->format);
  adw_combo_row_set_selected (self->split_row, options->split_by);
  adw_combo_row_set_selected (self->version_row, options->hotspot_version);
  gtk_switch_set_active (self->compress_switch, options->compress);
  gtk_switch_set_active (self->anonymize_switch, options->anonymize);
  if (options->split_by == SIFT_SPLIT_TIME)
    {
      g_autofree char *key = sift_export_options_dup_split (options);

      gtk_editable_set_text (self->slice_row, strchr (key, ':') + 1);
    }
  follow_format (self);
  self->is_changing = FALSE;
}

gboolean
sift_export_form_read (SiftExportForm *self, SiftExportOptions *options, GError **error)
{
  const SiftChoice choices[] = { get_choice (self, self->format_row, sift_choice_of_format),
                                 get_choice (self, self->split_row, sift_choice_of_split) };
  g_autofree char *length = g_strstrip (g_strdup (gtk_editable_get_text (self->slice_row)));
  g_autofree char *time_key = g_strconcat ("time:", length, NULL);

  *options = (SiftExportOptions){
    .format = adw_combo_row_get_selected (self->format_row),
    .split_by = adw_combo_row_get_selected (self->split_row),
    .compress = gtk_switch_get_active (self->compress_switch),
    .anonymize = gtk_switch_get_active (self->anonymize_switch),
    .n_jobs = options->n_jobs,
  };
  if (options->format == SIFT_EXPORT_PERFPARSER)
    options->hotspot_version = adw_combo_row_get_selected (self->version_row);
  for (gsize i = 0; i < G_N_ELEMENTS (choices); i++)
    if (!choices[i].is_possible)
      return sift_fail (error, SIFT_ERROR_USAGE, "%s", choices[i].hint);
  return options->split_by != SIFT_SPLIT_TIME || sift_export_options_parse_split (options, time_key, error);
}

static void
sift_export_form_dispose (GObject *object)
{
  SIFT_EXPORT_FORM (object)->is_changing = TRUE;
  gtk_widget_dispose_template (GTK_WIDGET (object), SIFT_TYPE_EXPORT_FORM);
  G_OBJECT_CLASS (sift_export_form_parent_class)->dispose (object);
}

static void
sift_export_form_class_init (SiftExportFormClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_export_form_dispose;
  changed_signal =
      g_signal_new ("changed", SIFT_TYPE_EXPORT_FORM, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("export/sift-export-form.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftExportForm, format_row);
  gtk_widget_class_bind_template_child (widget_class, SiftExportForm, split_row);
  gtk_widget_class_bind_template_child (widget_class, SiftExportForm, slice_row);
  gtk_widget_class_bind_template_child (widget_class, SiftExportForm, compress_row);
  gtk_widget_class_bind_template_child (widget_class, SiftExportForm, compress_switch);
  gtk_widget_class_bind_template_child (widget_class, SiftExportForm, anonymize_row);
  gtk_widget_class_bind_template_child (widget_class, SiftExportForm, anonymize_switch);
  gtk_widget_class_bind_template_child (widget_class, SiftExportForm, version_row);
  gtk_widget_class_bind_template_callback (widget_class, on_changed);
}

static void
sift_export_form_init (SiftExportForm *self)
{
  self->is_changing = TRUE;
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
sift_export_form_attach (SiftExportForm *self, const SiftOverview *overview)
{
  self->overview = overview;
  sift_combo_row_offer (self->format_row, sift_choice_of_format, overview);
  sift_combo_row_offer (self->split_row, sift_choice_of_split, overview);
  sift_combo_row_offer (self->version_row, sift_choice_of_version, overview);
  sift_export_form_show (self, &(SiftExportOptions){ 0 });
}
