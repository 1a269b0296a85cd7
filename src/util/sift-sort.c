#include "util/sift-sort.h"

#include <string.h>

#define SHORT_RUN 16
#define DIGIT_MASK G_GUINT64_CONSTANT (0x7ff)

static gsize
find_run_end (const guint32 *indices, gsize start, gsize n_indices, const guint64 *keys)
{
  gsize end = start + 1;

  while (end < n_indices && keys[indices[end - 1]] <= keys[indices[end]])
    end++;
  return MIN (end, n_indices);
}

static void
merge (const guint32 *from, guint32 *to, gsize start, gsize middle, gsize end, const guint64 *keys)
{
  gsize left = start;
  gsize right = middle;

  to += start;
  while (left < middle && right < end)
    *to++ = keys[from[right]] < keys[from[left]] ? from[right++] : from[left++];
  memcpy (to, from + left, (middle - left) * sizeof *to);
  memcpy (to + (middle - left), from + right, (end - right) * sizeof *to);
}

static gboolean
has_short_runs (const guint32 *indices, gsize n_indices, const guint64 *keys)
{
  gsize n_runs = 0;

  for (gsize i = 1; i < n_indices; i++)
    n_runs += keys[indices[i - 1]] > keys[indices[i]];
  return n_runs > n_indices / SHORT_RUN;
}

/* Least significant digit first, and only by the digits in which the keys differ. */
static void
sort_by_digits (guint32 *indices, guint32 *spare, gsize n_indices, const guint64 *keys)
{
  guint32 *from = indices;
  guint64 differing = 0;

  for (gsize i = 0; i < n_indices; i++)
    differing |= keys[indices[i]] ^ keys[indices[0]];
  while (differing != 0)
    {
      int shift = __builtin_ctzll (differing);
      guint32 *to = from == indices ? spare : indices;
      gsize starts[DIGIT_MASK + 2] = { 0 };

      for (gsize i = 0; i < n_indices; i++)
        starts[(keys[from[i]] >> shift & DIGIT_MASK) + 1]++;
      for (gsize digit = 1; digit <= DIGIT_MASK; digit++)
        starts[digit] += starts[digit - 1];
      for (gsize i = 0; i < n_indices; i++)
        to[starts[keys[from[i]] >> shift & DIGIT_MASK]++] = from[i];
      differing &= ~(DIGIT_MASK << shift);
      from = to;
    }
  if (from != indices)
    memcpy (indices, from, n_indices * sizeof *indices);
}

/* A natural merge sort, unless the runs are short. Runs that follow on after a merge count as one, so the CPU
 * buffers of each round need only log2 (CPUs) passes however long the recording is. */
void
sift_sort_indices (guint32 *indices, gsize n_indices, const guint64 *keys)
{
  g_autofree guint32 *spare = NULL;
  guint32 *from = indices;
  guint32 *to;

  if (find_run_end (indices, 0, n_indices, keys) == n_indices)
    return;
  spare = g_new (guint32, n_indices);
  if (n_indices > DIGIT_MASK && has_short_runs (indices, n_indices, keys))
    {
      sort_by_digits (indices, spare, n_indices, keys);
      return;
    }
  to = spare;
  do
    {
      guint32 *merged = to;

      for (gsize start = 0, end; start < n_indices; start = end)
        {
          gsize middle = find_run_end (from, start, n_indices, keys);

          end = find_run_end (from, middle, n_indices, keys);
          merge (from, merged, start, middle, end, keys);
        }
      to = from;
      from = merged;
    }
  while (find_run_end (from, 0, n_indices, keys) < n_indices);
  if (from != indices)
    memcpy (indices, from, n_indices * sizeof *indices);
}

guint32 *
sift_new_indices (gsize n_indices)
{
  guint32 *indices = g_new (guint32, n_indices + 1);

  for (gsize i = 0; i < n_indices; i++)
    indices[i] = (guint32) i;
  return indices;
}
