#include "app/session/sift-baseline.h"

#include "app/session/sift-work.h"

struct _SiftBaseline
{
  GObject parent_instance;
  SiftOverview *own; /* the session's */
  const SiftOptions *options;
  SiftBasis *basis;
  gboolean is_absolute;
  gboolean ignores_binaries;

  GCancellable *loading;
  SiftProgress *progress;
  char *loading_path;
};

/* What a worker checks and unwinds. */
typedef struct
{
  SiftOverview *own;
  SiftOverview *other;
  SiftStackSet *stacks; /* or NULL */
  SiftOptions *options;
  SiftProgress *progress;
} Preparing;

enum
{
  PROP_MEASURE = 1,
  PROP_IGNORES_BINARIES,
};

enum
{
  CHANGED,
  LOADING_CHANGED,
  FAILED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (SiftBaseline, sift_baseline, G_TYPE_OBJECT)

/* A copy of @like with references of its own. */
static SiftBasis *
new_basis (SiftBasis like)
{
  sift_overview_ref (like.overview);
  if (like.stacks != NULL)
    sift_stack_set_ref (like.stacks);
  if (like.filter != NULL)
    g_object_ref (like.filter);
  return g_atomic_rc_box_dup (sizeof like, &like);
}

SiftBasis *
sift_basis_ref (SiftBasis *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_basis (gpointer data)
{
  SiftBasis *self = data;

  g_clear_object (&self->filter);
  g_clear_pointer (&self->stacks, sift_stack_set_unref);
  sift_overview_unref (self->overview);
}

void
sift_basis_unref (SiftBasis *self)
{
  g_atomic_rc_box_release_full (self, clear_basis);
}

/* A selection follows @filter, but for the kinds of term in which that has given up one of its own. So two
 * ranges can be narrowed together, and two processes compared as well. */
SiftFilter *
sift_basis_dup_filter (const SiftBasis *self, SiftFilter *filter, const SiftIndex *index)
{
  if (self->filter == NULL)
    return sift_filter_carry (filter, index, self->overview->index);
  return sift_filter_mix (filter, self->filter,
                          self->own_kinds | sift_filter_find_lacking (self->filter, filter));
}

/* @like is NULL for none. */
static void
set_basis (SiftBaseline *self, const SiftBasis *like)
{
  SiftBasis *earlier = self->basis;

  self->basis = like != NULL
                    ? new_basis ((SiftBasis){ like->overview, like->stacks, like->filter, like->own_kinds,
                                              self->is_absolute, self->ignores_binaries })
                    : NULL;
  if (earlier != NULL)
    sift_work_discard (earlier, (GDestroyNotify) sift_basis_unref);
  if (earlier != NULL || self->basis != NULL)
    g_signal_emit (self, signals[CHANGED], 0);
}

static void
forget_loading (SiftBaseline *self)
{
  sift_work_stop (&self->loading);
  g_clear_pointer (&self->progress, sift_progress_unref);
  g_clear_pointer (&self->loading_path, g_free);
}

static void
begin_loading (SiftBaseline *self, const char *path)
{
  char *copy = g_strdup (path);

  forget_loading (self);
  self->progress = sift_progress_new (sift_work_renew (&self->loading));
  self->loading_path = copy;
  g_signal_emit (self, signals[LOADING_CHANGED], 0);
}

void
sift_baseline_stop_loading (SiftBaseline *self)
{
  forget_loading (self);
  g_signal_emit (self, signals[LOADING_CHANGED], 0);
}

static void
fail (SiftBaseline *self, const GError *error)
{
  sift_baseline_stop_loading (self);
  g_signal_emit (self, signals[FAILED], 0, error->message);
}

static gpointer
prepare (gpointer data, GError **error)
{
  Preparing *self = data;
  SiftComparison whole = { { self->other->everything, self->own->everything } };
  SiftScale scale;

  if (!sift_comparison_choose_scale (&whole, SIFT_NONE, &scale, error))
    return NULL;
  if (self->stacks == NULL)
    self->stacks =
        sift_import_build_stacks (self->other->import, self->other->everything, self->options->paths,
                                  self->options->n_jobs, self->progress, error);
  return self->stacks != NULL ? new_basis ((SiftBasis){ self->other, self->stacks }) : NULL;
}

static void
free_preparing (gpointer data)
{
  Preparing *self = data;

  sift_overview_unref (self->own);
  g_clear_pointer (&self->stacks, sift_stack_set_unref);
  sift_overview_unref (self->other);
  sift_options_free (self->options);
  sift_progress_unref (self->progress);
  g_free (self);
}

static void
on_prepared (GObject *source, GAsyncResult *result, gpointer self)
{
  g_autoptr (GError) error = NULL;
  SiftBasis *basis = sift_work_finish (result, &error);

  if (basis != NULL)
    {
      forget_loading (self);
      set_basis (self, basis);
      sift_baseline_stop_loading (self);
      sift_basis_unref (basis);
    }
  else if (!sift_work_was_cancelled (error))
    fail (self, error);
}

void
sift_baseline_adopt (SiftBaseline *self, SiftOverview *overview, SiftStackSet *stacks)
{
  static const SiftWork work = { prepare, free_preparing, (GDestroyNotify) sift_basis_unref };
  Preparing *preparing = g_new (Preparing, 1);

  begin_loading (self, overview->path);
  *preparing = (Preparing){ sift_overview_ref (self->own), sift_overview_ref (overview),
                            stacks != NULL ? sift_stack_set_ref (stacks) : NULL,
                            sift_options_copy (self->options), sift_progress_ref (self->progress) };
  sift_work_async (&work, preparing, self->loading, on_prepared, self);
}

static void
on_opened (GObject *source, GAsyncResult *result, gpointer self)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SiftOverview) overview = sift_overview_open_finish (result, &error);

  if (overview != NULL)
    sift_baseline_adopt (self, overview, NULL);
  else if (!sift_work_was_cancelled (error))
    fail (self, error);
}

void
sift_baseline_open (SiftBaseline *self, const char *path)
{
  g_autoptr (SiftFilter) none = sift_filter_new ();

  begin_loading (self, path);
  sift_overview_open_async (self->loading_path, none, self->options->n_jobs, self->progress, on_opened, self);
}

static void
set_selection (SiftBaseline *self, SiftFilter *filter, SiftKinds own_kinds)
{
  forget_loading (self);
  set_basis (self, &(SiftBasis){ self->own, .filter = filter, .own_kinds = own_kinds });
  sift_baseline_stop_loading (self);
}

/* Everything stays so, or it would always equal the other side but for time. */
void
sift_baseline_set_selection (SiftBaseline *self, SiftFilter *filter, SiftFilter *other)
{
  set_selection (self, filter,
                 sift_filter_get_n_terms (filter) == 0
                     ? SIFT_ALL_KINDS
                     : sift_key_get_kind (SIFT_KEY_TIME) | sift_filter_find_lacking (other, filter));
}

void
sift_baseline_clear (SiftBaseline *self)
{
  set_basis (self, NULL);
  sift_baseline_stop_loading (self);
}

void
sift_baseline_inherit (SiftBaseline *self, SiftBaseline *other, gboolean keeps_basis)
{
  self->is_absolute = other->is_absolute;
  self->ignores_binaries = other->ignores_binaries;
  if (!keeps_basis)
    return;
  if (other->loading_path != NULL)
    sift_baseline_open (self, other->loading_path);
  else if (other->basis != NULL && other->basis->filter != NULL)
    {
      g_autoptr (SiftFilter) carried =
          sift_filter_carry (other->basis->filter, other->own->index, self->own->index);

      set_selection (self, carried != NULL ? carried : other->basis->filter, other->basis->own_kinds);
    }
  else if (other->basis != NULL)
    sift_baseline_adopt (self, other->basis->overview, other->basis->stacks);
}

void
sift_baseline_name_again (SiftBaseline *self)
{
  if (self->loading_path == NULL && self->basis != NULL && self->basis->stacks != NULL)
    sift_baseline_adopt (self, self->basis->overview, NULL);
}

static void
sift_baseline_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  SiftBaseline *self = SIFT_BASELINE (object);

  if (id == PROP_MEASURE)
    g_value_set_string (value, self->is_absolute ? "costs" : "shares");
  else
    g_value_set_boolean (value, self->ignores_binaries);
}

static void
sift_baseline_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  SiftBaseline *self = SIFT_BASELINE (object);

  if (id == PROP_MEASURE)
    self->is_absolute = g_strcmp0 (g_value_get_string (value), "costs") == 0;
  else
    self->ignores_binaries = g_value_get_boolean (value);
  set_basis (self, self->basis);
}

static void
sift_baseline_dispose (GObject *object)
{
  forget_loading (SIFT_BASELINE (object));
  G_OBJECT_CLASS (sift_baseline_parent_class)->dispose (object);
}

static void
sift_baseline_finalize (GObject *object)
{
  SiftBaseline *self = SIFT_BASELINE (object);

  g_clear_pointer (&self->basis, sift_basis_unref);
  sift_overview_unref (self->own);
  G_OBJECT_CLASS (sift_baseline_parent_class)->finalize (object);
}

static void
sift_baseline_class_init (SiftBaselineClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS;

  object_class->get_property = sift_baseline_get_property;
  object_class->set_property = sift_baseline_set_property;
  object_class->dispose = sift_baseline_dispose;
  object_class->finalize = sift_baseline_finalize;
  g_object_class_install_property (object_class, PROP_MEASURE,
                                   g_param_spec_string ("measure", NULL, NULL, "shares", flags));
  g_object_class_install_property (object_class, PROP_IGNORES_BINARIES,
                                   g_param_spec_boolean ("ignores-binaries", NULL, NULL, FALSE, flags));
  signals[CHANGED] =
      g_signal_new ("changed", SIFT_TYPE_BASELINE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[LOADING_CHANGED] = g_signal_new ("loading-changed", SIFT_TYPE_BASELINE, G_SIGNAL_RUN_LAST, 0, NULL,
                                           NULL, NULL, G_TYPE_NONE, 0);
  signals[FAILED] = g_signal_new ("failed", SIFT_TYPE_BASELINE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
sift_baseline_init (SiftBaseline *self)
{
}

SiftBaseline *
sift_baseline_new (SiftOverview *overview, const SiftOptions *options)
{
  SiftBaseline *self = g_object_new (SIFT_TYPE_BASELINE, NULL);

  self->own = sift_overview_ref (overview);
  self->options = options;
  return self;
}

SiftBasis *
sift_baseline_get_basis (SiftBaseline *self)
{
  return self->basis;
}

SiftProgress *
sift_baseline_get_progress (SiftBaseline *self)
{
  return self->progress;
}

const char *
sift_baseline_get_loading_path (SiftBaseline *self)
{
  return self->loading_path;
}
