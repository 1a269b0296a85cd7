#include "config.h"

#include "app/bars/sift-chips.h"

#include <glib/gi18n-lib.h>

#include "app/bars/sift-term-list.h"
#include "app/session/sift-term-label.h"
#include "app/widgets/sift-widgets.h"

#define MOST_CHIPS 16
#define SPACING 6
/* A chip that would be narrower than this is left out. */
#define LEAST_WIDTH 110
#define LONGEST_LABEL 32

typedef struct
{
  GtkWidget *button;
  GtkLabel *label;
  guint position; /* of its term */
  guint rank;     /* among the terms of its flag. The first of every flag gets room before any second does */
} Chip;

struct _SiftChips
{
  GtkWidget parent_instance;
  SiftSession *session;
  Chip chips[MOST_CHIPS]; /* made when they are first needed, and then reused */
  guint n_chips;
};

G_DEFINE_FINAL_TYPE (SiftChips, sift_chips, GTK_TYPE_WIDGET)

static void
on_chip_clicked (SiftChips *self, GtkWidget *button)
{
  for (guint i = 0; i < self->n_chips; i++)
    if (self->chips[i].button == button)
      {
        g_autoptr (SiftFilter) filter =
            sift_filter_copy_without_term (sift_session_get_filter (self->session), self->chips[i].position);

        sift_session_set_filter (self->session, filter);
        return;
      }
}

static void
make_chip (SiftChips *self, Chip *chip)
{
  GtkWidget *content = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 4);

  chip->label = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars",
                              LONGEST_LABEL, "hexpand", TRUE, NULL);
  chip->button =
      g_object_new (GTK_TYPE_BUTTON, "child", content, "valign", GTK_ALIGN_CENTER, "hexpand", FALSE, NULL);
  gtk_box_append (GTK_BOX (content), GTK_WIDGET (chip->label));
  gtk_box_append (GTK_BOX (content), gtk_image_new_from_icon_name ("window-close-symbolic"));
  gtk_widget_add_css_class (chip->button, "chip");
  g_signal_connect_swapped (chip->button, "clicked", G_CALLBACK (on_chip_clicked), self);
  gtk_widget_set_parent (chip->button, GTK_WIDGET (self));
}

static void
show_term (SiftChips *self, Chip *chip, const SiftTerm *term)
{
  g_autofree char *text = sift_term_dup_label (term, sift_session_get_overview (self->session));
  g_autofree char *name = g_strdup_printf (_ ("Remove Filter: %s"), text);

  if (chip->button == NULL)
    make_chip (self, chip);
  gtk_widget_set_visible (chip->button, TRUE);
  sift_widget_set_css_class (chip->button, "excluding", term->sense == SIFT_EXCLUDE);
  if (strcmp (text, gtk_label_get_label (chip->label)) == 0)
    return;
  gtk_label_set_label (chip->label, text);
  gtk_widget_set_tooltip_text (chip->button, name);
  sift_set_accessible_name (chip->button, name);
}

static guint
get_rank (SiftFilter *filter, guint position, guint rank_before)
{
  const SiftTerm *term = sift_filter_get_term (filter, position);

  return position > 0 && term[-1].key == term->key && term[-1].sense == term->sense ? rank_before + 1 : 0;
}

static void
show_filter (SiftChips *self)
{
  SiftFilter *filter = sift_session_get_filter (self->session);
  guint n_terms = sift_filter_get_n_terms (filter);
  guint n_of_rank[MOST_CHIPS] = { 0 }; /* how many there are, and then how many get a chip */
  guint n_left = MOST_CHIPS;

  for (guint i = 0, rank = 0; i < n_terms; i++)
    if ((rank = get_rank (filter, i, rank)) < MOST_CHIPS)
      n_of_rank[rank]++;
  for (guint rank = 0; rank < MOST_CHIPS; rank++)
    n_left -= n_of_rank[rank] = MIN (n_of_rank[rank], n_left);

  self->n_chips = 0;
  for (guint i = 0, rank = 0; i < n_terms; i++)
    if ((rank = get_rank (filter, i, rank)) < MOST_CHIPS && n_of_rank[rank] > 0)
      {
        Chip *chip = &self->chips[self->n_chips++];

        n_of_rank[rank]--;
        chip->position = i;
        chip->rank = rank;
        show_term (self, chip, sift_filter_get_term (filter, i));
      }
  for (guint i = self->n_chips; i < MOST_CHIPS && self->chips[i].button != NULL; i++)
    {
      if (self->n_chips > 0 && gtk_widget_has_focus (self->chips[i].button))
        gtk_widget_grab_focus (self->chips[self->n_chips - 1].button);
      gtk_widget_set_visible (self->chips[i].button, FALSE);
    }
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

static void
sift_chips_measure (GtkWidget *widget,
                    GtkOrientation orientation,
                    int for_size,
                    int *minimum,
                    int *natural,
                    int *minimum_baseline,
                    int *natural_baseline)
{
  SiftChips *self = SIFT_CHIPS (widget);

  *natural = 0;
  for (guint i = 0; i < self->n_chips; i++)
    {
      int size;

      gtk_widget_measure (self->chips[i].button, orientation, -1, NULL, &size, NULL, NULL);
      *natural = orientation == GTK_ORIENTATION_VERTICAL ? MAX (*natural, size) : *natural + size + SPACING;
    }
  *minimum = orientation == GTK_ORIENTATION_VERTICAL ? *natural : 0;
}

static void
sift_chips_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  SiftChips *self = SIFT_CHIPS (widget);
  int widths[MOST_CHIPS] = { 0 };
  int room = width;
  int x = 0;

  for (guint rank = 0; rank < MOST_CHIPS; rank++)
    for (guint i = 0; i < self->n_chips; i++)
      if (self->chips[i].rank == rank)
        {
          int minimum, natural;

          gtk_widget_measure (self->chips[i].button, GTK_ORIENTATION_HORIZONTAL, -1, &minimum, &natural, NULL,
                              NULL);
          if (natural <= room || room >= MAX (minimum, LEAST_WIDTH))
            room -= (widths[i] = MIN (natural, room)) + SPACING;
        }
  for (guint i = 0; i < self->n_chips; i++)
    {
      GtkWidget *button = self->chips[i].button;

      gtk_widget_set_child_visible (button, widths[i] > 0);
      gtk_accessible_update_state (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_STATE_HIDDEN, widths[i] == 0, -1);
      if (widths[i] == 0)
        continue;
      gtk_widget_size_allocate (
          button,
          &(GtkAllocation){ gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL ? width - x - widths[i] : x,
                            0, widths[i], height },
          -1);
      x += widths[i] + SPACING;
    }
}

static void
sift_chips_dispose (GObject *object)
{
  SiftChips *self = SIFT_CHIPS (object);

  self->n_chips = 0;
  for (guint i = 0; i < MOST_CHIPS; i++)
    g_clear_pointer (&self->chips[i].button, gtk_widget_unparent);
  g_clear_object (&self->session);
  G_OBJECT_CLASS (sift_chips_parent_class)->dispose (object);
}

static void
sift_chips_class_init (SiftChipsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_chips_dispose;
  widget_class->measure = sift_chips_measure;
  widget_class->size_allocate = sift_chips_size_allocate;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
sift_chips_init (SiftChips *self)
{
}

void
sift_chips_attach (SiftChips *self, SiftSession *session)
{
  self->session = g_object_ref (session);
  g_signal_connect_object (session, "filter-changed", G_CALLBACK (show_filter), self, G_CONNECT_SWAPPED);
  show_filter (self);
}
