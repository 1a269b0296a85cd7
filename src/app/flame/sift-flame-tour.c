#include "app/flame/sift-flame-tour.h"

void
sift_flame_tour_init (SiftFlameTour *self)
{
  *self =
      (SiftFlameTour){ .chosen = SIFT_NONE, .trail = sift_trail_new ((GDestroyNotify) sift_flame_path_free) };
}

void
sift_flame_tour_clear (SiftFlameTour *self)
{
  g_clear_pointer (&self->graph, sift_flame_graph_unref);
  g_clear_pointer (&self->trail, sift_trail_free);
  g_clear_pointer (&self->chosen_path, sift_flame_path_free);
}

static gboolean
have_same_paths (const SiftCallTreeOptions *a, const SiftCallTreeOptions *b)
{
  return a->is_bottom_up == b->is_bottom_up && a->is_grouped == b->is_grouped &&
         (!a->is_grouped || a->group_key == b->group_key);
}

gboolean
sift_flame_tour_set_graph (SiftFlameTour *self, SiftFlameGraph *graph)
{
  g_autoptr (SiftFlameGraph) earlier = g_steal_pointer (&self->graph);
  gboolean starts_over = earlier == NULL || !have_same_paths (&earlier->tree->options, &graph->tree->options);
  gboolean has_chosen = FALSE;

  if (starts_over)
    {
      sift_flame_tour_clear (self);
      sift_flame_tour_init (self);
      sift_trail_push (self->trail, sift_flame_path_new (graph, 0));
    }
  self->graph = sift_flame_graph_ref (graph);
  self->widened = sift_flame_path_follow (sift_trail_get (self->trail), graph, NULL);
  if (self->chosen_path != NULL)
    self->chosen = sift_flame_path_follow (self->chosen_path, graph, &has_chosen);
  if (!has_chosen)
    self->chosen = SIFT_NONE;
  return starts_over;
}

void
sift_flame_tour_widen (SiftFlameTour *self, guint32 node)
{
  gboolean is_whole;

  if (sift_flame_path_follow (sift_trail_get (self->trail), self->graph, &is_whole) != node || !is_whole)
    sift_trail_push (self->trail, sift_flame_path_new (self->graph, node));
  self->widened = node;
}

void
sift_flame_tour_step (SiftFlameTour *self, int direction)
{
  sift_trail_step (self->trail, direction);
  self->widened = sift_flame_path_follow (sift_trail_get (self->trail), self->graph, NULL);
}

void
sift_flame_tour_choose (SiftFlameTour *self, guint32 node)
{
  g_clear_pointer (&self->chosen_path, sift_flame_path_free);
  self->chosen_path = node != SIFT_NONE ? sift_flame_path_new (self->graph, node) : NULL;
  self->chosen = node;
}
