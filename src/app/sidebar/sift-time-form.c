#include "app/sidebar/sift-time-form.h"

#include "app/sidebar/sift-typed-time.h"
#include "app/widgets/sift-widgets.h"
#include "util/sift-text.h"

struct _SiftTimeForm
{
  GtkBox parent_instance;
  SiftSession *session;
  char *shown; /* the item of the range that the entries last followed, or NULL */

  GtkEditable *from;
  GtkEditable *to;
  GtkLabel *error;
};

G_DEFINE_FINAL_TYPE (SiftTimeForm, sift_time_form, GTK_TYPE_BOX)

static void
hide_error (SiftTimeForm *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self->error), FALSE);
}

static const SiftTerm *
find_only_range (SiftFilter *filter)
{
  const SiftTerm *found = NULL;

  for (guint i = 0; i < sift_filter_get_n_terms (filter); i++)
    if (sift_filter_get_term (filter, i)->key == SIFT_KEY_TIME)
      {
        if (found != NULL)
          return NULL;
        found = sift_filter_get_term (filter, i);
      }
  return found;
}

static void
show_bound (GtkEditable *entry, const SiftBound *bound)
{
  g_autofree char *text = sift_typed_time_format (bound);

  gtk_editable_set_text (entry, text);
}

/* What is being typed stays, unless the range itself changes. */
static void
follow_filter (SiftTimeForm *self)
{
  const SiftTerm *term = find_only_range (sift_session_get_filter (self->session));
  SiftTimeRange range = term != NULL ? term->range : (SiftTimeRange){ 0 };

  if (!gtk_widget_get_mapped (GTK_WIDGET (self)) ||
      g_strcmp0 (term != NULL ? term->item : NULL, self->shown) == 0)
    return;
  g_free (self->shown);
  self->shown = term != NULL ? g_strdup (term->item) : NULL;
  show_bound (self->from, &range.start);
  show_bound (self->to, &range.end);
}

static void
on_apply (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SiftTimeForm *self = SIFT_TIME_FORM (widget);
  g_autoptr (SiftFilter) filter = sift_filter_copy (sift_session_get_filter (self->session));
  g_autoptr (GError) error = NULL;
  g_autofree char *item =
      sift_typed_time_parse (gtk_editable_get_text (self->from), gtk_editable_get_text (self->to),
                             sift_session_get_overview (self->session)->index, &error);

  if (strcmp (action, "time.only") == 0)
    sift_filter_remove_key (filter, SIFT_KEY_TIME);
  if (item != NULL &&
      sift_filter_add (filter, SIFT_KEY_TIME, strcmp (action, "time.exclude") == 0 ? SIFT_EXCLUDE : SIFT_KEEP,
                       item, &error))
    {
      sift_session_set_filter (self->session, filter);
      return;
    }
  gtk_label_set_label (self->error, error->message);
  sift_set_accessible_name (self->error, error->message);
  gtk_widget_set_visible (GTK_WIDGET (self->error), TRUE);
}

static void
on_activated (GtkWidget *widget)
{
  on_apply (widget, "time.only", NULL);
}

static void
sift_time_form_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), SIFT_TYPE_TIME_FORM);
  g_clear_object (&SIFT_TIME_FORM (object)->session);
  g_clear_pointer (&SIFT_TIME_FORM (object)->shown, g_free);
  G_OBJECT_CLASS (sift_time_form_parent_class)->dispose (object);
}

static void
sift_time_form_class_init (SiftTimeFormClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_time_form_dispose;

  gtk_widget_class_set_css_name (widget_class, "timeform");
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("sidebar/sift-time-form.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftTimeForm, from);
  gtk_widget_class_bind_template_child (widget_class, SiftTimeForm, to);
  gtk_widget_class_bind_template_child (widget_class, SiftTimeForm, error);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
  gtk_widget_class_bind_template_callback (widget_class, hide_error);
  gtk_widget_class_install_action (widget_class, "time.only", NULL, on_apply);
  gtk_widget_class_install_action (widget_class, "time.add", NULL, on_apply);
  gtk_widget_class_install_action (widget_class, "time.exclude", NULL, on_apply);
}

static void
sift_time_form_init (SiftTimeForm *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
sift_time_form_new (SiftSession *session)
{
  SiftTimeForm *self = g_object_new (SIFT_TYPE_TIME_FORM, NULL);
  const SiftIndex *index = sift_session_get_overview (session)->index;
  g_autofree char *end = sift_format_seconds (index->last_activity_ns - index->first_sample_ns);

  self->session = g_object_ref (session);
  gtk_entry_set_placeholder_text (GTK_ENTRY (self->from), "0");
  gtk_entry_set_placeholder_text (GTK_ENTRY (self->to), end);
  g_signal_connect_object (session, "filter-changed", G_CALLBACK (follow_filter), self, G_CONNECT_SWAPPED);
  g_signal_connect_after (self, "map", G_CALLBACK (follow_filter), NULL);
  return GTK_WIDGET (self);
}
