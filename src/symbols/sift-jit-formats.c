/* The two files in which runtimes tell perf of their code. Either may be cut short, since the runtime may
 * still be writing. */

#include "symbols/sift-jit-table.h"
#include "util/sift-cursor.h"

#define JITDUMP_MAGIC 0x4A695444
#define JITDUMP_HAS_CPU_TIMES 1
#define JITDUMP_ENTRY_HEADER_SIZE 16
/* V8 fills the header's padding with this. Its lines are off by the size of an ELF header, on purpose: that
 * is where `perf inject` once put the code. */
#define V8_PADDING 0xdeadbeef
#define V8_LINE_SHIFT 64

enum
{
  JITDUMP_LOAD,
  JITDUMP_MOVE,
  JITDUMP_DEBUG_INFO,
};

static void
add_piece (SiftJitTable *self, const SiftJitCode *piece)
{
  if (piece->size > 0 && piece->size <= G_MAXUINT32 && piece->start <= G_MAXUINT64 - piece->size &&
      *piece->name != '\0')
    sift_array_add (self->pieces, piece);
}

static gboolean
read_hex (char **at, guint64 *number)
{
  char *start = *at;

  *number = g_ascii_strtoull (start, at, 16);
  return *at != start && g_ascii_isspace (**at);
}

/* A line is "START SIZE NAME". Names may hold spaces, and line breaks too where they quote source text. */
gboolean
sift_jit_table_read_perf_map (SiftJitTable *self, const char *text, gsize size)
{
  g_autoptr (GString) line = g_string_new (NULL);
  const char *end = text + size;

  for (const char *next; text < end; text = next + 1)
    {
      SiftJitCode piece = { 0 };
      char *at;

      if ((next = memchr (text, '\n', (gsize) (end - text))) == NULL)
        next = end - 1;
      at = g_string_append_len (g_string_truncate (line, 0), text, next + 1 - text)->str;
      at += g_str_has_prefix (at, SIFT_BYTE_ORDER_MARK) ? strlen (SIFT_BYTE_ORDER_MARK) : 0;
      if (!read_hex (&at, &piece.start) || !read_hex (&at, &piece.size))
        continue;
      piece.name = g_string_chunk_insert_const (self->strings, g_strstrip (at));
      add_piece (self, &piece);
    }
  return size == 0 || self->pieces->len > 0;
}

static const char *
read_name (SiftJitTable *self, SiftCursor *entry)
{
  gsize length;
  const char *name = sift_cursor_peek_text (entry, &length);

  return sift_cursor_consume (entry, length + 1) != NULL ? g_string_chunk_insert_const (self->strings, name)
                                                         : "";
}

/* Lines come just before the code that they are of. Returns a piece with nothing else yet. */
static SiftJitCode
read_lines (SiftJitTable *self, SiftCursor entry, guint64 shift)
{
  SiftJitCode piece = { .start = sift_cursor_u64 (&entry), .first_line = self->lines->len };
  guint64 n_lines = sift_cursor_u64 (&entry);
  const char *previous_file = "";

  for (; piece.n_lines < n_lines; piece.n_lines++)
    {
      SiftJitLine line = { .offset = sift_cursor_u64 (&entry) - piece.start - shift };

      line.line = sift_cursor_u32 (&entry);
      sift_cursor_u32 (&entry);
      line.file = read_name (self, &entry);
      if (strcmp (line.file, "\xff") == 0)
        line.file = previous_file;
      if (entry.overrun || !g_utf8_validate (line.file, -1, NULL))
        break;
      previous_file = line.file;
      sift_array_add (self->lines, &line);
    }
  /* Some releases of node write freed memory as file names, which throws all that follows out of step. */
  if (piece.n_lines < n_lines || sift_cursor_remaining (&entry) >= sizeof (guint64))
    piece.n_lines = 0;
  return piece;
}

static void
read_code (SiftJitTable *self, SiftCursor entry, gboolean is_move, SiftJitCode piece, GHashTable *by_number)
{
  guint64 start, number;
  gpointer known;

  sift_cursor_consume (&entry, 2 * sizeof (guint32) + sizeof (guint64) + (is_move ? sizeof (guint64) : 0));
  start = sift_cursor_u64 (&entry);
  piece.size = sift_cursor_u64 (&entry);
  number = sift_cursor_u64 (&entry);
  if (start != piece.start)
    piece.n_lines = 0;
  piece.start = start;

  if (!is_move)
    piece.name = read_name (self, &entry);
  else if (g_hash_table_lookup_extended (by_number, GSIZE_TO_POINTER (number), NULL, &known))
    {
      const SiftJitCode *old = sift_array_at (self->pieces, SiftJitCode, GPOINTER_TO_UINT (known));

      piece =
          (SiftJitCode){ piece.start, piece.size, piece.time_ns, old->name, old->first_line, old->n_lines };
    }
  if (entry.overrun || piece.name == NULL)
    return;
  known = GUINT_TO_POINTER (self->pieces->len);
  add_piece (self, &piece);
  if (GPOINTER_TO_UINT (known) < self->pieces->len)
    g_hash_table_insert (by_number, GSIZE_TO_POINTER (number), known);
}

gboolean
sift_jit_table_read_jitdump (SiftJitTable *self, const char *bytes, gsize size)
{
  g_autoptr (GHashTable) by_number = g_hash_table_new (NULL, NULL);
  SiftCursor header = sift_cursor_make (bytes, size, FALSE);
  guint32 magic = sift_cursor_u32 (&header);
  SiftCursor entries = sift_cursor_make (bytes, size, magic != JITDUMP_MAGIC);
  SiftJitCode next = { 0 };
  guint64 line_shift;

  header.swapped = entries.swapped;
  sift_cursor_u32 (&header);
  sift_cursor_consume (&entries, sift_cursor_u32 (&header));
  sift_cursor_u32 (&header);
  line_shift = sift_cursor_u32 (&header) == V8_PADDING ? V8_LINE_SHIFT : 0;
  sift_cursor_consume (&header, sizeof (guint32) + sizeof (guint64));
  if (sift_cursor_u64 (&header) & JITDUMP_HAS_CPU_TIMES)
    self->has_times = FALSE;
  if (header.overrun || (magic != JITDUMP_MAGIC && magic != GUINT32_SWAP_LE_BE (JITDUMP_MAGIC)))
    return FALSE;

  while (!entries.overrun)
    {
      guint32 kind = sift_cursor_u32 (&entries);
      guint64 entry_size = sift_cursor_u32 (&entries);
      guint64 time_ns = sift_cursor_u64 (&entries);
      SiftCursor entry = sift_cursor_slice (&entries, entry_size - JITDUMP_ENTRY_HEADER_SIZE, 1);

      if (kind == JITDUMP_DEBUG_INFO)
        next = read_lines (self, entry, line_shift);
      else if (kind == JITDUMP_LOAD || kind == JITDUMP_MOVE)
        {
          next.time_ns = time_ns;
          read_code (self, entry, kind == JITDUMP_MOVE, next, by_number);
          next = (SiftJitCode){ 0 };
        }
    }
  return TRUE;
}
