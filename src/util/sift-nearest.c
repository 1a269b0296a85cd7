#include "util/sift-nearest.h"

#include <string.h>

/* Longer texts are compared by their start. */
#define LONGEST 128

typedef struct
{
  const char *text;
  guint distance;
} Candidate;

/* The edit distance, with case ignored. */
static guint
count_edits (const char *a, const char *b)
{
  guint length_b = (guint) strnlen (b, LONGEST);
  guint row[LONGEST + 1];

  for (guint j = 0; j <= length_b; j++)
    row[j] = j;
  for (guint i = 0; i < LONGEST && a[i] != '\0'; i++)
    {
      guint diagonal = row[0]++;

      for (guint j = 1; j <= length_b; j++)
        {
          guint replace = diagonal + (g_ascii_tolower (a[i]) != g_ascii_tolower (b[j - 1]));

          diagonal = row[j];
          row[j] = MIN (replace, MIN (row[j], row[j - 1]) + 1);
        }
    }
  return row[length_b];
}

static int
compare_candidates (gconstpointer pointer_a, gconstpointer pointer_b)
{
  const Candidate *a = pointer_a;
  const Candidate *b = pointer_b;

  return a->distance != b->distance ? SIFT_COMPARE (a->distance, b->distance) : strcmp (a->text, b->text);
}

const char **
sift_find_nearest (const char *typed, const char *const *candidates, guint n_wanted)
{
  g_autoptr (GArray) ranked = sift_array_new (Candidate);
  const char **nearest = g_new0 (const char *, n_wanted + 1);

  /* Whatever holds the typed text comes before whatever does not. */
  for (const char *const *text = candidates; *text != NULL; text++)
    sift_array_add (ranked, &(Candidate){ *text, count_edits (typed, *text) +
                                                     (strcasestr (*text, typed) ? 0 : LONGEST) });
  g_array_sort (ranked, compare_candidates);
  for (guint i = 0; i < MIN (n_wanted, ranked->len); i++)
    nearest[i] = g_array_index (ranked, Candidate, i).text;
  return nearest;
}
