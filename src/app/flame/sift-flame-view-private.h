/* What the two files of the view share. */

#pragma once

#include "app/flame/sift-flame-canvas.h"
#include "app/flame/sift-flame-tour.h"
#include "app/flame/sift-flame-view.h"

struct _SiftFlameView
{
  SiftResultView parent_instance;
  SiftFlameTour tour;
  gboolean is_bottom_up;
  gboolean collapses_recursion;
  gboolean awaits_find; /* Enter was pressed before the search had its answer */

  GtkBox *toolbar;
  GtkWidget *trail_buttons;
  GtkMenuButton *event_button;
  GtkMenuButton *group_button;
  GtkMenuButton *shape_button;
  GtkMenuButton *save_button;
  GtkLabel *matches;
  GtkEditable *search;
  SiftFlameCanvas *canvas;
  GtkLabel *status_name;
  GtkLabel *status;
  GtkBox *legend;
};

/* These need a graph. */
void sift_flame_view_widen (SiftFlameView *self, guint32 node);
/* It makes @node, which may be SIFT_NONE, the spotlight's function, and brings it into sight. */
void sift_flame_view_choose (SiftFlameView *self, guint32 node);

/* In sift-flame-input.c: binds the template's callbacks for the canvas's keys, clicks and tooltip. */
void sift_flame_view_bind_input (GtkWidgetClass *klass);
/* Chooses the next match, or the one before if @direction is -1. */
void sift_flame_view_step_to_match (SiftFlameView *self, int direction);
