#include "app/session/sift-spotlight.h"

struct _SiftSpotlight
{
  GObject parent_instance;
  SiftFunctionKey *function;
  guint32 line;
  GArray *pointed;
  const char *grouping; /* interned */
};

enum
{
  PROP_GROUPING = 1,
};

static guint function_changed_signal;
static guint pointed_signal;

G_DEFINE_FINAL_TYPE (SiftSpotlight, sift_spotlight, G_TYPE_OBJECT)

static void
sift_spotlight_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_string (value, SIFT_SPOTLIGHT (object)->grouping);
}

static void
sift_spotlight_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  SIFT_SPOTLIGHT (object)->grouping = g_intern_string (g_value_get_string (value));
}

static void
sift_spotlight_finalize (GObject *object)
{
  SiftSpotlight *self = SIFT_SPOTLIGHT (object);

  g_free (self->function);
  g_clear_pointer (&self->pointed, g_array_unref);
  G_OBJECT_CLASS (sift_spotlight_parent_class)->finalize (object);
}

static void
sift_spotlight_class_init (SiftSpotlightClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = sift_spotlight_get_property;
  object_class->set_property = sift_spotlight_set_property;
  object_class->finalize = sift_spotlight_finalize;
  g_object_class_install_property (
      object_class, PROP_GROUPING,
      g_param_spec_string ("grouping", NULL, NULL, "none",
                           G_PARAM_READWRITE | G_PARAM_CONSTRUCT | G_PARAM_STATIC_STRINGS));
  function_changed_signal = g_signal_new ("function-changed", SIFT_TYPE_SPOTLIGHT, G_SIGNAL_RUN_LAST, 0, NULL,
                                          NULL, NULL, G_TYPE_NONE, 0);
  pointed_signal =
      g_signal_new ("pointed", SIFT_TYPE_SPOTLIGHT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
sift_spotlight_init (SiftSpotlight *self)
{
}

SiftSpotlight *
sift_spotlight_new (void)
{
  return g_object_new (SIFT_TYPE_SPOTLIGHT, NULL);
}

const SiftFunctionKey *
sift_spotlight_get_function (SiftSpotlight *self)
{
  return self->function;
}

static gboolean
is_same (const SiftFunctionKey *a, const SiftFunctionKey *b)
{
  if (a == NULL || b == NULL)
    return a == b;
  return sift_function_key_matches (a, b) && sift_function_key_matches (b, a);
}

void
sift_spotlight_set_function (SiftSpotlight *self, const SiftFunctionKey *function)
{
  SiftFunctionKey *earlier = self->function;

  if (is_same (earlier, function))
    return;
  self->function = function != NULL ? sift_function_key_dup (function) : NULL;
  self->line = 0;
  g_free (earlier);
  g_signal_emit (self, function_changed_signal, 0);
}

guint32
sift_spotlight_get_line (SiftSpotlight *self)
{
  return self->line;
}

void
sift_spotlight_set_line (SiftSpotlight *self, guint32 line)
{
  self->line = line;
}

const GArray *
sift_spotlight_get_pointed (SiftSpotlight *self)
{
  return self->pointed;
}

static gboolean
are_same_rows (const GArray *a, const GArray *b)
{
  return a == b || (a != NULL && b != NULL && a->len == b->len && a->len > 0 &&
                    memcmp (a->data, b->data, a->len * sizeof (guint32)) == 0);
}

void
sift_spotlight_point (SiftSpotlight *self, GArray *rows)
{
  if (are_same_rows (rows, self->pointed))
    return;
  g_clear_pointer (&self->pointed, g_array_unref);
  self->pointed = rows != NULL ? g_array_ref (rows) : NULL;
  g_signal_emit (self, pointed_signal, 0);
}

void
sift_spotlight_group (SiftSpotlight *self, SiftCallTreeOptions *options)
{
  options->is_grouped = !g_str_equal (self->grouping, "none");
  options->group_key = g_str_equal (self->grouping, "thread") ? SIFT_KEY_TID
                       : g_str_equal (self->grouping, "cpu")  ? SIFT_KEY_CPU
                                                              : SIFT_KEY_PROCESS;
}
