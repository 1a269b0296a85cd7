/* Making an exhibit. */

#include "config.h"

#include "app/source/sift-exhibit.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-stack-costs.h"

#define MOST_FILES_TRIED 200

SiftCodeBook *
sift_code_book_ref (SiftCodeBook *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_book (gpointer data)
{
  SiftCodeBook *self = data;

  g_ptr_array_unref (self->pages);
  sift_symbol_paths_free (self->paths);
  sift_listing_unref (self->listing);
}

void
sift_code_book_unref (SiftCodeBook *self)
{
  g_atomic_rc_box_release_full (self, clear_book);
}

/* NULL if it is cancelled. */
static SiftCodeBook *
make_book (SiftAnalysisInput *input,
           const SiftExhibitWish *wish,
           const SiftFunctionKey *function,
           GCancellable *cancellable)
{
  g_autoptr (SiftProgress) progress = sift_progress_new (cancellable);
  g_autoptr (GPtrArray) listings =
      sift_listings_new (input->overview->import, input->stacks, function, 1,
                         &(SiftListingOptions){ wish->paths, wish->wants_intel_syntax, progress });
  SiftCodeBook *self;

  if (g_cancellable_is_cancelled (cancellable))
    return NULL;
  self = g_atomic_rc_box_new (SiftCodeBook);
  *self = (SiftCodeBook){ sift_listing_ref (listings->pdata[0]), sift_symbol_paths_copy (wish->paths),
                          wish->wants_intel_syntax,
                          g_ptr_array_new_with_free_func ((GDestroyNotify) sift_code_page_free) };
  for (guint32 file = 0; file < self->listing->files->len; file++)
    g_ptr_array_add (self->pages, sift_code_page_new_for_file (self->listing, file));
  g_ptr_array_add (self->pages, sift_code_page_new_for_instructions (self->listing));
  return self;
}

static gboolean
are_same_folders (GStrv a, GStrv b)
{
  return a == NULL || b == NULL ? a == b : g_strv_equal ((const char *const *) a, (const char *const *) b);
}

/* Other paths give another stack set, too, but not for a .perfparser file. */
static gboolean
still_serves (const SiftExhibitWish *wish, const SiftStackSet *stacks, const SiftFunctionKey *function)
{
  const SiftCodeBook *book = wish->earlier;

  return book != NULL && book->listing->stacks == stacks &&
         sift_function_key_matches (function, book->listing->function) &&
         book->has_intel_syntax == wish->wants_intel_syntax &&
         g_strcmp0 (book->paths->sysroot, wish->paths->sysroot) == 0 &&
         are_same_folders (book->paths->source_paths, wish->paths->source_paths);
}

static const SiftFunctionKey *
choose_costliest (const GArray *functions, const SiftSymbolPaths *paths)
{
  const SiftFunctionKey *with_lines = NULL;

  for (guint i = 0, n_tried = 0; i < functions->len && n_tried < MOST_FILES_TRIED; i++)
    {
      const SiftFunctionCost *row = sift_array_at (functions, SiftFunctionCost, i);
      g_autofree char *path = NULL;

      if (*row->file == '\0')
        continue;
      if ((path = sift_source_file_locate (row->file, paths)) != NULL &&
          g_file_test (path, G_FILE_TEST_IS_REGULAR))
        return &row->function;
      if (n_tried++ == 0)
        with_lines = &row->function;
    }
  return with_lines != NULL || functions->len == 0 ? with_lines
                                                   : &g_array_index (functions, SiftFunctionCost, 0).function;
}

static gboolean
is_recorded (const SiftFunctionKey *function, const SiftIndex *index, const SiftStackSet *stacks)
{
  g_autofree guint8 *marks = sift_function_key_mark (function, index, stacks);

  return memchr (marks, TRUE, sift_interner_get_count (stacks->functions)) != NULL;
}

/* NULL if there is none to show, and then @self says why. */
static const SiftFunctionKey *
choose_function (SiftExhibit *self, const SiftExhibitWish *wish, const SiftStackSet *stacks)
{
  const SiftFunctionKey *chosen = NULL;

  if (wish->function == NULL)
    {
      if ((chosen = choose_costliest (self->functions, wish->paths)) == NULL)
        self->why_nothing =
            g_strdup (_ ("No selected stack has a function with a name. The notices say why"));
      return chosen;
    }
  if ((self->why_nothing = sift_function_key_explain (wish->function, self->index, stacks)) != NULL)
    return NULL;
  for (guint i = 0; i < self->functions->len; i++)
    if (sift_function_key_matches (wish->function,
                                   chosen = &g_array_index (self->functions, SiftFunctionCost, i).function))
      return chosen;
  if (wish->function->binary != NULL && is_recorded (wish->function, self->index, stacks))
    return wish->function;
  self->why_nothing =
      g_strdup (_ ("This function is in no selected stack. Choose another, or widen the filter"));
  return NULL;
}

static void
free_exhibit (gpointer data)
{
  SiftExhibit *self = data;

  g_clear_pointer (&self->annotation, sift_annotation_free);
  g_clear_pointer (&self->book, sift_code_book_unref);
  g_free (self->why_nothing);
  g_array_unref (self->functions);
  g_free (self);
}

static gpointer
make_exhibit (SiftAnalysisInput *input, gpointer question, GCancellable *cancellable)
{
  const SiftExhibitWish *wish = question;
  SiftExhibit *self = g_memdup2 (&(SiftExhibit){ input->index, input->event }, sizeof *self);
  g_autofree guint64 *costs =
      sift_stack_costs_new (input->selection, input->stacks, input->event, &self->total);
  const SiftFunctionKey *function;

  self->functions = sift_function_costs_new (input->index, input->stacks, costs);
  if ((function = choose_function (self, wish, input->stacks)) == NULL)
    return self;
  self->book = still_serves (wish, input->stacks, function) ? sift_code_book_ref (wish->earlier)
                                                            : make_book (input, wish, function, cancellable);
  if (self->book == NULL)
    {
      free_exhibit (self);
      return NULL;
    }
  self->annotation = sift_annotation_new (self->book->listing, costs, self->total, self->functions);
  return self;
}

static void
free_wish (gpointer data)
{
  SiftExhibitWish *self = data;

  g_free (self->function);
  sift_symbol_paths_free (self->paths);
  g_clear_pointer (&self->earlier, sift_code_book_unref);
  g_free (self);
}

const SiftAnalyzer sift_exhibit_analyzer = { make_exhibit, free_wish, free_exhibit };
