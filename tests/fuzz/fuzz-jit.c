/* The bytes are read as a jitdump and as a perf map, and the ends of each piece of code are looked up. */

#include "fuzz.h"
#include "symbols/sift-jit-table.h"

static void
look_up (const SiftJitTable *table, guint64 addr, guint64 time_ns)
{
  guint32 found = sift_jit_table_find (table, addr, time_ns);
  const SiftJitCode *piece;
  const SiftJitLine *line;

  if (found == SIFT_NONE || found == SIFT_JIT_AMBIGUOUS)
    return;
  g_assert_cmpuint (found, <, table->pieces->len);
  piece = sift_array_at (table->pieces, SiftJitCode, found);
  g_assert_true (addr - piece->start < piece->size && *piece->name != '\0');
  if ((line = sift_jit_table_find_line (table, piece, addr - piece->start)) != NULL)
    g_assert_true (g_utf8_validate (line->file, -1, NULL));
}

void
fuzz_jit (const guint8 *bytes, gsize size)
{
  for (guint kind = 0; kind < 3; kind++)
    {
      g_autoptr (SiftJitTable) table = sift_jit_table_new ();

      table->has_times = kind == 2;
      if (!(kind == 0 ? sift_jit_table_read_perf_map
                      : sift_jit_table_read_jitdump) (table, (const char *) bytes, size))
        continue;
      sift_jit_table_finish (table);
      for (guint i = 0; i < table->pieces->len; i++)
        {
          const SiftJitCode *piece = sift_array_at (table->pieces, SiftJitCode, i);

          look_up (table, piece->start, piece->time_ns);
          look_up (table, piece->start + piece->size - 1, piece->time_ns - 1);
          look_up (table, piece->start + piece->size, G_MAXUINT64);
        }
    }
}
