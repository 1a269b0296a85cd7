#include "config.h"

#include "app/timeline/sift-legend.h"

#include <glib/gi18n-lib.h>

#include "app/timeline/sift-inks.h"
#include "app/widgets/sift-widgets.h"

#define SWATCH_SIZE 12

typedef enum
{
  ENTRY_USER,
  ENTRY_KERNEL,
  ENTRY_IDLE,
  ENTRY_BLOCKED, /* these three in the order of SiftWaitKind */
  ENTRY_PREEMPTED,
  ENTRY_UNTOLD,
  ENTRY_ALIVE,
  ENTRY_RENAME,
  ENTRY_TRACEPOINT,
  ENTRY_LOSS,
  N_ENTRIES
} Entry;

static const struct
{
  const char *name;
  const char *meaning;
} entries[N_ENTRIES] = {
  [ENTRY_USER] = { N_ ("User"), N_ ("Cost in user mode, in the process’s colour") },
  [ENTRY_KERNEL] = { N_ ("Kernel"), N_ ("Cost in the kernel, in a darker tone") },
  [ENTRY_IDLE] = { N_ ("Idle"), N_ ("Samples of a CPU that had nothing to do") },
  [ENTRY_BLOCKED] = { N_ ("Blocked"), N_ ("The thread waited for something") },
  [ENTRY_PREEMPTED] = { N_ ("Preempted"), N_ ("The thread could have run, but had no CPU") },
  [ENTRY_UNTOLD] = { N_ ("Off CPU"), N_ ("The thread was blocked or preempted") },
  [ENTRY_ALIVE] = { N_ ("Alive"), N_ ("From a task’s start to its end") },
  [ENTRY_RENAME] = { N_ ("Renamed"), N_ ("The thread got another name, or ran another program") },
  [ENTRY_TRACEPOINT] = { N_ ("Tracepoint"), N_ ("Point at one for its name") },
  [ENTRY_LOSS] = { N_ ("Lost"), N_ ("The kernel had no room for some events") },
};

#define SIFT_TYPE_SWATCH (sift_swatch_get_type ())
G_DECLARE_FINAL_TYPE (SiftSwatch, sift_swatch, SIFT, SWATCH, GtkWidget)

struct _SiftSwatch
{
  GtkWidget parent_instance;
  Entry entry;
  SiftEmphasis emphasis;
  gboolean is_cost; /* it is a kind of wait, and the chosen event */
};

G_DEFINE_FINAL_TYPE (SiftSwatch, sift_swatch, GTK_TYPE_WIDGET)

static void
paint_column (SiftRaster *raster, int x, const SiftSwatch *swatch, const SiftInks *inks)
{
  Entry entry = swatch->entry;
  int size = raster->height;
  gboolean is_middle = x / raster->density == SWATCH_SIZE / 2;

  if (entry <= ENTRY_IDLE)
    sift_raster_fill_column (raster, x, 0, size, inks->tones[entry - ENTRY_USER]);
  else if (swatch->is_cost && entry == ENTRY_PREEMPTED)
    sift_raster_hatch_column (raster, x, 0, size, inks->tones[SIFT_TONE_USER], inks->tones[SIFT_TONE_KERNEL]);
  else if (swatch->is_cost)
    sift_raster_fill_column (raster, x, 0, size, inks->tones[SIFT_TONE_USER]);
  else if (entry == ENTRY_BLOCKED || entry == ENTRY_UNTOLD)
    sift_raster_fill_column (raster, x, 0, size, inks->blocked);
  else if (entry == ENTRY_PREEMPTED)
    sift_raster_hatch_column (raster, x, 0, size, inks->stripe, inks->preempted);
  else if (entry == ENTRY_ALIVE)
    sift_raster_fill_column (raster, x, size / 2, size / 2 + 2 * raster->density, inks->alive);
  else if (entry == ENTRY_TRACEPOINT && x / raster->density % 4 == 1)
    sift_raster_fill_column (raster, x, size / 3, 2 * size / 3, inks->mark);
  else if (entry == ENTRY_LOSS && is_middle)
    sift_raster_fill_column (raster, x, 0, size, inks->loss);
  else if (entry == ENTRY_RENAME && is_middle)
    sift_raster_draw_diamond (raster, size / 2, size / 2, size / 4, inks->mark);
}

static void
sift_swatch_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  int density = gtk_widget_get_scale_factor (widget);
  SiftRaster raster = sift_raster_begin (0, SWATCH_SIZE * density, SWATCH_SIZE * density, density);
  SiftInks inks = sift_inks_get (widget, 0, SIFT_SWATCH (widget)->emphasis);

  for (int x = 0; x < raster.right; x++)
    paint_column (&raster, x, SIFT_SWATCH (widget), &inks);
  sift_raster_end (&raster, widget, snapshot, 0, 0);
}

static void
sift_swatch_class_init (SiftSwatchClass *klass)
{
  GTK_WIDGET_CLASS (klass)->snapshot = sift_swatch_snapshot;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void
sift_swatch_init (SiftSwatch *self)
{
  gtk_widget_set_size_request (GTK_WIDGET (self), SWATCH_SIZE, SWATCH_SIZE);
  gtk_widget_set_valign (GTK_WIDGET (self), GTK_ALIGN_CENTER);
}

static GtkWidget *
new_entry (Entry entry, gboolean is_cost)
{
  GtkWidget *box =
      g_object_new (GTK_TYPE_BOX, "spacing", 4, "tooltip-text", _ (entries[entry].meaning), NULL);
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", _ (entries[entry].name), "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  SiftSwatch *swatch = g_object_new (SIFT_TYPE_SWATCH, NULL);

  swatch->entry = entry;
  swatch->emphasis = SIFT_EMPHASIS_STRONG;
  swatch->is_cost = is_cost;
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (swatch));
  gtk_box_append (GTK_BOX (box), label);
  return box;
}

static gboolean
is_cost (Entry entry, const SiftLayer *whole)
{
  return entry >= ENTRY_BLOCKED && entry <= ENTRY_UNTOLD &&
         sift_index_is_wait_of (whole->selection->index,
                                &(SiftWait){ .kind = (guint8) (entry - ENTRY_BLOCKED) }, whole->event);
}

void
sift_legend_fill (GtkBox *box, const SiftLayer *whole)
{
  const SiftIndex *index = whole->selection->index;
  SiftLoad load =
      sift_activity_sum (whole->samples, (SiftLane){ SIFT_LANE_ALL }, (SiftSpan){ 0, G_MAXUINT64 });
  SiftWaited waited = sift_inactivity_get_total (whole->waits);
  const gboolean is_drawn[N_ENTRIES] = {
    [ENTRY_USER] = load.cost[SIFT_TONE_USER] > 0,
    [ENTRY_KERNEL] = load.cost[SIFT_TONE_KERNEL] > 0,
    [ENTRY_IDLE] = load.cost[SIFT_TONE_IDLE] > 0,
    [ENTRY_BLOCKED] = waited.ns[SIFT_WAIT_BLOCKED] > 0,
    [ENTRY_PREEMPTED] = waited.ns[SIFT_WAIT_PREEMPTED] > 0,
    [ENTRY_UNTOLD] = waited.ns[SIFT_WAIT_UNTOLD] > 0,
    [ENTRY_ALIVE] = TRUE,
    [ENTRY_RENAME] = index->namings->len > index->threads->len,
    [ENTRY_TRACEPOINT] = sift_activity_count_lanes (whole->tracepoints, SIFT_LANE_ALL) > 0,
    [ENTRY_LOSS] = index->losses->len > 0,
  };

  sift_box_remove_all (box);
  for (Entry entry = 0; entry < N_ENTRIES; entry++)
    if (is_drawn[entry])
      gtk_box_append (box, new_entry (entry, is_cost (entry, whole)));
}

GtkWidget *
sift_legend_new_lit_swatch (void)
{
  SiftSwatch *swatch = g_object_new (SIFT_TYPE_SWATCH, NULL);

  swatch->entry = ENTRY_USER;
  swatch->emphasis = SIFT_EMPHASIS_LIT;
  return GTK_WIDGET (swatch);
}
