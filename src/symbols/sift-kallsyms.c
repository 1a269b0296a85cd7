/* The list has no sizes, so a function reaches to the next symbol. Where a stretch of code ends, that one may
 * be far away, with code in between that the list does not know. */

#include "symbols/sift-kallsyms.h"

#include "util/sift-sort.h"

#define LONGEST_FUNCTION 0x40000

/* The kernel proper, or a module. */
typedef struct
{
  const char *name;
  SiftSymbolTable *functions;
  guint64 first_addr; /* of those; 0 if there are none */
} Part;

typedef struct
{
  guint64 addr;
  const char *name;
  Part *part;
  gboolean is_code;
} Line;

static void
free_part (gpointer part)
{
  sift_symbol_table_free (((Part *) part)->functions);
  g_free (part);
}

void
sift_kallsyms_free (SiftKallsyms *self)
{
  g_hash_table_unref (self->parts);
  g_free (self->text);
  g_free (self->path);
  g_free (self);
}

static Part *
ensure_part (SiftKallsyms *self, char *name)
{
  Part *part = g_hash_table_lookup (self->parts, name);

  if (part == NULL)
    {
      part = g_new0 (Part, 1);
      part->name = name;
      part->functions = sift_symbol_table_new ();
      g_hash_table_insert (self->parts, name, part);
    }
  return part;
}

/* strtoull() would take a third of the time that the whole list does. */
static guint64
read_address (char *text, char **end)
{
  guint64 addr = 0;

  for (*end = text; g_ascii_isxdigit (**end); ++*end)
    addr = addr << 4 | (guint64) (**end <= '9' ? **end - '0' : (**end | 0x20) - 'a' + 10);
  return addr;
}

/* @text is "ADDRESS TYPE NAME", and then "\t[MODULE]" if it has one. */
static void
add_line (SiftKallsyms *self, GArray *lines, char *text, const SiftWantedKernel *wanted)
{
  Part *previous = lines->len > 0 ? g_array_index (lines, Line, lines->len - 1).part : NULL;
  char *at, *module;
  Line line = { read_address (text, &at) };

  if (line.addr == 0 || at[0] != ' ' || at[1] == '\0' || at[2] != ' ')
    return;
  line.name = at + 3;
  module = at + 3 + strcspn (line.name, "\t ");
  if (*module != '\0')
    {
      *module++ = '\0';
      module += strspn (module, "\t [");
      module[strcspn (module, "]")] = '\0';
    }
  /* The assembler's own labels lie inside functions. */
  if (*line.name == '\0' || *line.name == '$' || (line.name[0] == '.' && line.name[1] == 'L'))
    return;

  if (*module == '\0')
    sift_kernel_marks_note (&self->marks, wanted, line.name, line.addr);
  line.part =
      previous != NULL && g_str_equal (previous->name, module) ? previous : ensure_part (self, module);
  line.is_code = strchr ("tTwW", at[1]) != NULL;
  sift_array_add (lines, &line);
}

static gboolean
marks_end_of_code (const char *name)
{
  return *name == '_' &&
         (g_str_has_suffix (name, "text_end") || (name[1] == 'e' && g_str_has_suffix (name, "text")));
}

/* @next is the first line with a higher address, or NULL. */
static guint64
measure (const Line *line, const Line *next)
{
  guint64 room = next != NULL ? next->addr - line->addr : G_MAXUINT64;

  if (next != NULL && next->part == line->part && (next->is_code || marks_end_of_code (next->name)) &&
      room <= LONGEST_FUNCTION)
    return room;
  return MIN (room, SIFT_KERNEL_PAGE - line->addr % SIFT_KERNEL_PAGE);
}

static void
add_functions (const Line *lines, guint32 n_lines)
{
  g_autofree guint32 *order = sift_new_indices (n_lines);
  g_autofree guint64 *addrs = g_new (guint64, (gsize) n_lines + 1);

  for (guint32 i = 0; i < n_lines; i++)
    addrs[i] = lines[i].addr;
  sift_sort_indices (order, n_lines, addrs);
  for (guint32 i = 0, next = 0; i < n_lines; i++)
    {
      const Line *line = &lines[order[i]];

      while (next < n_lines && addrs[order[next]] <= line->addr)
        next++;
      if (!line->is_code || marks_end_of_code (line->name))
        continue;
      if (line->part->first_addr == 0)
        line->part->first_addr = line->addr;
      sift_symbol_table_add (line->part->functions,
                             &(SiftSymbol){ line->addr,
                                            measure (line, next < n_lines ? &lines[order[next]] : NULL),
                                            line->name, .is_open_ended = TRUE });
    }
}

static void
finish_part (gpointer name, gpointer part, gpointer user_data)
{
  sift_symbol_table_finish (((Part *) part)->functions);
}

SiftKallsyms *
sift_kallsyms_read (const char *path, const SiftWantedKernel *wanted, GError **error)
{
  g_autoptr (SiftKallsyms) self = g_new0 (SiftKallsyms, 1);
  g_autoptr (GArray) lines = sift_array_new (Line);
  const Part *kernel;
  char *rest = NULL;

  self->path = g_strdup (path);
  self->parts = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, free_part);
  if (!g_file_get_contents (path, &self->text, NULL, error))
    return NULL;
  for (char *line = strtok_r (self->text, "\r\n", &rest); line != NULL; line = strtok_r (NULL, "\r\n", &rest))
    add_line (self, lines, line, wanted);
  add_functions ((const Line *) lines->data, lines->len);
  g_hash_table_foreach (self->parts, finish_part, NULL);
  kernel = g_hash_table_lookup (self->parts, "");
  return kernel != NULL && kernel->first_addr != 0 ? g_steal_pointer (&self) : NULL;
}

const SiftSymbolTable *
sift_kallsyms_get_kernel (const SiftKallsyms *self)
{
  return ((const Part *) g_hash_table_lookup (self->parts, ""))->functions;
}

const SiftSymbolTable *
sift_kallsyms_get_module (const SiftKallsyms *self, const char *name, guint64 start)
{
  const Part *part = *name != '\0' ? g_hash_table_lookup (self->parts, name) : NULL;

  return part != NULL && part->first_addr - start < SIFT_KERNEL_PAGE ? part->functions : NULL;
}
