#include "config.h"

#include "app/compare/sift-verdict.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-diff.h"
#include "analysis/sift-function-key.h"
#include "analysis/sift-notices.h"
#include "analysis/sift-shorten.h"
#include "app/session/sift-term-label.h"
#include "util/sift-text.h"

#define NAME_CELLS 48
#define MOST_TERMS 4
#define MOST_NOTICES 8
/* A notice of the baseline is worth a line once it touches one in so many of its samples. */
#define SAMPLES_FOR_WARNING 100

char *
sift_basis_dup_title (const SiftBasis *basis, SiftFilter *filter, const SiftOverview *overview)
{
  g_autoptr (SiftFilter) own = NULL;
  g_autoptr (GString) terms = NULL;
  guint n_terms;

  if (basis->filter == NULL)
    {
      g_autofree char *name = sift_dup_printable (sift_path_get_name (basis->overview->path));

      return g_strdup_printf (_ ("Compared with “%s”"), name);
    }
  own = sift_basis_dup_filter (basis, filter, overview->index);
  if ((n_terms = sift_filter_get_n_terms (own)) == 0)
    return g_strdup (_ ("Compared with the whole recording"));
  terms = g_string_new (NULL);
  for (guint i = 0; i < MIN (n_terms, MOST_TERMS); i++)
    {
      g_autofree char *label = sift_term_dup_label (sift_filter_get_term (own, i), overview);

      g_string_append_printf (terms, "%s%s", i > 0 ? ", " : "", label);
    }
  if (n_terms > MOST_TERMS)
    g_string_append (terms, ", …");
  return g_strdup_printf (_ ("Compared with %s"), terms->str);
}

/* NULL if it is within noise. */
static char *
tell_largest (const SiftDiff *diff, const SiftDiffEvent *event)
{
  const SiftDiffRow *row = sift_diff_event_get_row (event, 0);
  const SiftKeyValue *symbol = row->values[0];
  g_autofree char *title = sift_function_key_dup_title (
      &(SiftFunctionKey){ symbol->is_known ? symbol->name : "",
                          diff->keys->len > 1 && row->values[1]->is_known ? row->values[1]->path : NULL });
  g_autofree char *name = sift_fold_function (title, NAME_CELLS);
  g_autofree char *change = sift_change_format (&row->change, &event->scale);

  if (row->change.is_noise)
    return NULL;
  /* Translators: a function, and figures like “25.0 % → 40.2 % · +15.2 pp” */
  return g_strdup_printf (_ ("Largest change: %s, %s"), name, change);
}

static gboolean
has_alike (const GPtrArray *notices, const SiftDiagnostic *notice)
{
  for (guint i = 0; i < notices->len; i++)
    if (strcmp (((const SiftDiagnostic *) notices->pdata[i])->message, notice->message) == 0)
      return TRUE;
  return FALSE;
}

/* The status bar has the later side's notices. One that only the baseline has may be what the change is. */
static void
add_notices (SiftVerdict *self, const SiftComparison *sides)
{
  const SiftSelection *before = sides->selections[SIFT_BEFORE];
  g_autoptr (GPtrArray) own = sift_notices_collect (before, sides->stacks[SIFT_BEFORE]);
  g_autoptr (GPtrArray) later =
      sift_notices_collect (sides->selections[SIFT_AFTER], sides->stacks[SIFT_AFTER]);
  g_autoptr (GString) all = g_string_new (NULL);

  for (guint i = 0; i < MIN (own->len, MOST_NOTICES); i++)
    {
      const SiftDiagnostic *notice = own->pdata[i];
      g_autofree char *message = sift_dup_printable (notice->message);
      g_autofree char *line = g_strdup_printf (_ ("%s: %s"), sift_side_get_title (SIFT_BEFORE), message);

      g_string_append_printf (all, "%s%s", i > 0 ? "\n" : "", line);
      if (self->warning == NULL && !has_alike (later, notice) &&
          (notice->n_samples == 0 || notice->n_samples >= before->n_rows / SAMPLES_FOR_WARNING))
        self->warning = g_steal_pointer (&line);
    }
  self->notices = all->len > 0 ? g_strdup (all->str) : NULL;
}

static gboolean
add_finding (SiftVerdict *self, const SiftSides *sides, gboolean is_inclusive, GCancellable *cancellable)
{
  const SiftScale *scale = &sides->scale;
  g_autoptr (GArray) keys =
      g_array_append_vals (sift_array_new (SiftKey), (SiftKey[]){ SIFT_KEY_SYMBOL, SIFT_KEY_DSO },
                           sides->comparison.ignores_binaries ? 1 : 2);
  gboolean joins_waits =
      scale->events[SIFT_AFTER] == sift_index_get_wait_event (scale->index, SIFT_WAIT_UNTOLD);
  g_autoptr (SiftDiff) diff = sift_diff_new (
      &sides->comparison, &(SiftReportOptions){ keys, .has_inclusive = is_inclusive, .has_inlined = TRUE,
                                                .parts_waits = !joins_waits, .joins_waits = joins_waits,
                                                .cancellable = cancellable });

  for (guint i = 0; diff != NULL && i < diff->events->len; i++)
    if (sift_diff_get_event (diff, i)->scale.events[SIFT_AFTER] == scale->events[SIFT_AFTER])
      self->finding = tell_largest (diff, sift_diff_get_event (diff, i));
  for (guint i = 0; diff != NULL && i < diff->notices->len && self->warning == NULL; i++)
    if (((const SiftDiagnostic *) diff->notices->pdata[i])->cause == SIFT_CAUSE_SIDES_DIFFER)
      self->warning = sift_dup_printable (((const SiftDiagnostic *) diff->notices->pdata[i])->message);
  return diff != NULL;
}

static gpointer
judge (SiftAnalysisInput *input, gpointer question, GCancellable *cancellable)
{
  g_autoptr (SiftVerdict) self = g_new0 (SiftVerdict, 1);
  g_autoptr (GError) error = NULL;
  g_auto (SiftSides) sides = { 0 };
  SiftSelection *const *selections = sides.comparison.selections;

  if (!sift_sides_init (&sides, input, &error))
    {
      self->finding = sift_dup_printable (error->message);
      return g_steal_pointer (&self);
    }
  if (input->basis->filter != NULL &&
      sift_filter_equal (selections[SIFT_BEFORE]->filter, selections[SIFT_AFTER]->filter))
    {
      self->finding =
          g_strdup (_ ("Now select what to compare with it: another range of time, or other threads"));
      return g_steal_pointer (&self);
    }
  self->totals = sift_scale_format_totals (&sides.scale);
  /* Own costs can all hold while a caller's does not, as those of waits do, which end in the scheduler. */
  if (!add_finding (self, &sides, FALSE, cancellable) ||
      (self->finding == NULL && !add_finding (self, &sides, TRUE, cancellable)))
    return NULL;
  if (self->finding == NULL)
    self->finding = g_strdup (sift_scale_describe_calm (&sides.scale));
  if (input->basis->filter == NULL)
    add_notices (self, &sides.comparison);
  return g_steal_pointer (&self);
}

void
sift_verdict_free (SiftVerdict *self)
{
  g_free (self->totals);
  g_free (self->finding);
  g_free (self->warning);
  g_free (self->notices);
  g_free (self);
}

const SiftAnalyzer sift_verdict_analyzer = { judge, NULL, (GDestroyNotify) sift_verdict_free };
