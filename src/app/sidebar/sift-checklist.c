#include "app/sidebar/sift-checklist.h"

typedef struct
{
  SiftSession *session;
} SiftChecklistPrivate;

static guint changed_signal;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (SiftChecklist, sift_checklist, G_TYPE_OBJECT)

void
sift_line_clear (SiftLine *self)
{
  g_clear_pointer (&self->name, g_free);
  g_clear_pointer (&self->detail, g_free);
  g_clear_pointer (&self->title, g_free);
  g_clear_pointer (&self->figure, g_free);
}

static SiftChecklistPrivate *
get_private (gpointer self)
{
  return sift_checklist_get_instance_private (SIFT_CHECKLIST (self));
}

static void
sift_checklist_finalize (GObject *object)
{
  g_clear_object (&get_private (object)->session);
  G_OBJECT_CLASS (sift_checklist_parent_class)->finalize (object);
}

static void
sift_checklist_class_init (SiftChecklistClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sift_checklist_finalize;
  changed_signal =
      g_signal_new ("changed", SIFT_TYPE_CHECKLIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
sift_checklist_init (SiftChecklist *self)
{
}

gpointer
sift_checklist_new (GType type, SiftSession *session)
{
  gpointer self = g_object_new (type, NULL);

  get_private (self)->session = g_object_ref (session);
  g_signal_connect_object (session, "filter-changed", G_CALLBACK (sift_checklist_announce), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  return self;
}

void
sift_checklist_announce (gpointer self)
{
  g_signal_emit (self, changed_signal, 0);
}

SiftSession *
sift_checklist_get_session (gpointer self)
{
  return get_private (self)->session;
}

void
sift_checklist_apply (gpointer self, SiftFilter *filter)
{
  sift_session_set_filter (get_private (self)->session, filter);
  g_object_unref (filter);
}

guint
sift_checklist_get_length (SiftChecklist *self)
{
  return SIFT_CHECKLIST_GET_CLASS (self)->get_length (self);
}

SiftLine
sift_checklist_describe (SiftChecklist *self, guint position)
{
  SiftLine line = { .color = SIFT_NONE, .parent = SIFT_NONE };

  if (position < sift_checklist_get_length (self))
    SIFT_CHECKLIST_GET_CLASS (self)->describe (self, position, &line);
  return line;
}

char *
sift_checklist_dup_tooltip (SiftChecklist *self, guint position)
{
  if (position >= sift_checklist_get_length (self))
    return NULL;
  return SIFT_CHECKLIST_GET_CLASS (self)->dup_tooltip (self, position);
}

gboolean
sift_checklist_choose (SiftChecklist *self, guint position, SiftChoice choice)
{
  g_auto (SiftLine) line = sift_checklist_describe (self, position);

  if (choice >= SIFT_N_CHOICES || !(line.choices >> choice & 1))
    return FALSE;
  sift_checklist_apply (self, SIFT_CHECKLIST_GET_CLASS (self)->choose (self, position, choice));
  return TRUE;
}

gboolean
sift_checklist_set_expanded (SiftChecklist *self, guint position, gboolean is_expanded)
{
  g_auto (SiftLine) line = sift_checklist_describe (self, position);

  if (!line.can_expand || line.is_expanded == is_expanded)
    return FALSE;
  SIFT_CHECKLIST_GET_CLASS (self)->set_expanded (self, position, is_expanded);
  return TRUE;
}
