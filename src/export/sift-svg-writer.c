/* A flame graph that is complete without script, and the whole tree as data, from which sift-svg.js draws it
 * anew. So widening shows boxes that were too narrow for the picture, and a search counts them too.
 *
 * Text from the recording goes only through put_text(), and never into the script or the style. */

#include "config.h"

#include "export/sift-svg-writer.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/sift-flame-colors.h"
#include "analysis/sift-flame-layout.h"
#include "analysis/sift-flame-text.h"
#include "export/sift-svg-resources.h"
#include "export/sift-writer.h"
#include "model/sift-function-name.h"
#include "util/sift-text.h"

#define RESOURCES "/io/github/perfsift/Perfsift/export/"

/* In pixels. */
#define WIDTH 1200
#define MARGIN 16
#define GRAPH_WIDTH (WIDTH - 2 * MARGIN)
#define HEADER_HEIGHT 92
#define ROW_HEIGHT 18
#define TEXT_INSET 4
#define CELL_WIDTH 6.7 /* of the monospaced font */
#define MIN_BOX_WIDTH 1.0

#define MAX_TITLE_CELLS 72

/* Cairo, and so most programs that are not browsers, cannot draw more than 32,767 pixels. */
#define MAX_ROWS 1000
/* libxml2 refuses a text of more than 10 MB. */
#define NODES_IN_ELEMENT 4096

typedef struct
{
  SiftWriting *writing;
  GString *out;
  const SiftCallTree *tree;
  GPtrArray *names; /* by label */
  const SiftFlameGraph *graph;
  guint32 widened;
  guint32 lowest_row;
  guint n_rows;
} Writer;

/* For content and attributes alike. */
static void
put_text (GString *out, const char *text)
{
  g_autofree char *printable = sift_dup_printable (text);
  g_autofree char *escaped = g_markup_escape_text (printable, -1);

  /* XML cannot hold U+FFFE and U+FFFF. They become U+FFFD. */
  for (char *at = escaped; (at = strstr (at, "\xef\xbf")) != NULL; at += 2)
    if (at[2] == '\xbe' || at[2] == '\xbf')
      at[2] = '\xbd';
  g_string_append (out, escaped);
}

static void
put_attribute (GString *out, const char *name, const char *value)
{
  g_string_append_printf (out, " %s=\"", name);
  put_text (out, value);
  g_string_append_c (out, '"');
}

static void
put_pixels (GString *out, const char *name, guint hundredths)
{
  g_string_append_printf (out, " %s=\"%u.%02u\"", name, hundredths / 100, hundredths % 100);
}

static void
put_resource (GString *out, const char *path)
{
  g_autoptr (GBytes) bytes = g_resource_lookup_data (sift_svg_get_resource (), path, 0, NULL);

  g_string_append_len (out, g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes));
}

static guint
count_cells (gunichar character)
{
  return g_unichar_iszerowidth (character) ? 0 : 1 + (g_unichar_iswide (character) != FALSE);
}

/* As much of @text as fits in @n_cells. */
static char *
dup_fitted (const char *text, guint n_cells)
{
  const char *cut = text;
  guint n_used = 0;

  for (const char *at = text; *at != '\0'; at = g_utf8_next_char (at))
    {
      if (n_used < n_cells)
        cut = at;
      if ((n_used += count_cells (g_utf8_get_char (at))) > n_cells)
        return n_cells < 3 ? g_strdup ("") : g_strdup_printf ("%.*s…", (int) (cut - text), text);
    }
  return g_strdup (text);
}

/* What a box says: a function without its return type and parameters. */
static char *
dup_caption (const Writer *writer, guint32 label)
{
  const char *name = writer->names->pdata[label];
  g_autofree char *bare = sift_call_tree_get_label (writer->tree, label)->role == SIFT_CALL_FUNCTION
                              ? sift_function_name_dup_without_parameters (name)
                              : NULL;
  gsize return_type_length = (gsize) (sift_function_name_skip_return_type (name) - name);

  return g_strdup (bare != NULL && return_type_length < strlen (bare) ? bare + return_type_length : name);
}

static const char *
get_binary_name (const Writer *writer, guint32 label)
{
  return sift_call_label_get_binary_name (sift_call_tree_get_label (writer->tree, label));
}

static void
put_colors (GString *out, SiftFlameKind first, gboolean is_dark)
{
  for (SiftFlameKind kind = first; kind < first + SIFT_N_FLAME_KINDS; kind++)
    {
      g_string_append_printf (out, ".k%u text{fill:#%06x}", kind,
                              sift_flame_get_color (kind, 0, is_dark).text);
      for (guint shade = 0; shade < SIFT_FLAME_N_SHADES; shade++)
        g_string_append_printf (out, ".k%u.s%u{fill:#%06x}", kind, shade,
                                sift_flame_get_color (kind, shade, is_dark).fill);
      g_string_append_c (out, '\n');
    }
}

static void
write_start (const Writer *writer)
{
  GString *out = writer->out;
  guint height = HEADER_HEIGHT + writer->n_rows * ROW_HEIGHT + MARGIN;

  g_string_append_printf (out,
                          "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                          "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%u\" height=\"%u\" "
                          "viewBox=\"0 0 %u %u\">\n<title>",
                          WIDTH, height, WIDTH, height);
  put_text (out, writer->writing->title);
  g_string_append (out, "</title>\n<style>\n");
  put_resource (out, RESOURCES "sift-svg.css");
  put_colors (out, sift_flame_graph_get_first_kind (writer->graph), FALSE);
  g_string_append (out, "@media (prefers-color-scheme: dark) {\n");
  put_colors (out, sift_flame_graph_get_first_kind (writer->graph), TRUE);
  g_string_append (out, "}\n</style>\n<rect id=\"page\" width=\"100%\" height=\"100%\"/>\n");
}

static void
put_line (GString *out, const char *style, guint x, guint y, const char *text)
{
  g_string_append_printf (out, "<text class=\"%s\" x=\"%u\" y=\"%u\">", style, x, y);
  put_text (out, text);
  g_string_append (out, "</text>\n");
}

static void
write_header (const Writer *writer, guint n_cut_rows)
{
  GString *out = writer->out;
  g_autofree char *summary = sift_flame_summarize (writer->graph);
  g_autofree char *matches = sift_flame_describe_matches (writer->graph, writer->widened);
  g_autofree char *note = g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%u more row shows in a browser",
                                                        "%u more rows show in a browser", n_cut_rows),
                                           n_cut_rows);
  g_autofree char *title = dup_fitted (writer->writing->title, MAX_TITLE_CELLS);

  put_line (out, "title", MARGIN, 30, title);
  put_line (out, "summary", MARGIN, 50, summary);
  if (matches != NULL)
    put_line (out, "note", WIDTH - MARGIN, 50, matches);
  if (n_cut_rows > 0)
    put_line (out, "note", WIDTH - MARGIN, 75, note);
}

static void
write_legend (GString *out, SiftFlameKind first)
{
  guint x = MARGIN;

  for (SiftFlameKind kind = first; kind < first + SIFT_N_FLAME_KINDS; kind++)
    {
      const char *title = sift_flame_kind_get_title (kind);

      g_string_append_printf (
          out, "<rect class=\"k%u s%u\" x=\"%u\" y=\"65\" width=\"12\" height=\"12\" rx=\"3\"/>", kind,
          SIFT_FLAME_N_SHADES / 2, x);
      put_line (out, "legend", x + 17, 75, title);
      x += 34;
      for (const char *at = title; *at != '\0'; at = g_utf8_next_char (at))
        x += 7 * count_cells (g_utf8_get_char (at));
    }
}

static void
write_tooltip (const Writer *writer, guint32 id)
{
  const SiftCallNode *node = &writer->tree->nodes[id];
  GString *out = writer->out;
  const char *binary = get_binary_name (writer, node->label);
  g_autofree char *place = g_strdup_printf (node->is_inlined ? _ ("inlined in %s") : "%s", binary);
  g_autofree char *costs = sift_flame_describe_costs (writer->graph, id);
  g_auto (GStrv) lines = g_strsplit (costs, "\n", -1);

  g_string_append (out, "<title>");
  put_text (out, writer->names->pdata[node->label]);
  if (*binary != '\0')
    put_text (g_string_append_c (out, '\n'), place);
  for (char **line = lines; *line != NULL; line++)
    put_text (g_string_append_c (out, '\n'), *line);
  g_string_append (out, "</title>");
}

static void
write_box (const Writer *writer, const SiftFlameBox *box)
{
  GString *out = writer->out;
  const SiftCallNode *node = &writer->tree->nodes[box->node];
  SiftFlameStyle style = sift_flame_graph_get_style (writer->graph, box->node);
  guint left = (guint) lround ((MARGIN + box->left * GRAPH_WIDTH) * 100);
  guint width = (guint) lround ((MARGIN + box->right * GRAPH_WIDTH) * 100) - left;
  guint y = HEADER_HEIGHT + (writer->lowest_row + writer->n_rows - 1 - node->depth) * ROW_HEIGHT;
  const guint8 *is_match = writer->graph->is_match;
  gboolean is_faint = is_match != NULL ? !is_match[node->label] : box->node < writer->widened;
  g_autofree char *caption = dup_caption (writer, node->label);
  g_autofree char *fitted =
      dup_fitted (caption, (guint) (MAX (width / 100.0 - 2 * TEXT_INSET, 0) / CELL_WIDTH));

  g_string_append_printf (out, "<g class=\"k%u s%u%s\">", style.kind, style.shade, is_faint ? " faint" : "");
  write_tooltip (writer, box->node);
  put_pixels (g_string_append (out, "<rect"), "x", left);
  put_pixels (out, "width", width);
  g_string_append_printf (out, " y=\"%u\" height=\"%u\" rx=\"2\"/>", y, ROW_HEIGHT - 1);
  if (*fitted != '\0')
    {
      put_pixels (g_string_append (out, "<text"), "x", left + TEXT_INSET * 100);
      g_string_append_printf (out, " y=\"%u\">", y + ROW_HEIGHT - 6);
      put_text (out, fitted);
      g_string_append (out, "</text>");
    }
  g_string_append (out, "</g>\n");
}

static gboolean
write_boxes (const Writer *writer, const GArray *boxes, GError **error)
{
  g_string_append (writer->out, "<g id=\"boxes\">\n");
  for (guint i = 0; i < boxes->len; i++)
    {
      const SiftFlameBox *box = sift_array_at (boxes, SiftFlameBox, i);
      guint32 depth = writer->tree->nodes[box->node].depth;

      if (depth >= writer->lowest_row && depth < writer->lowest_row + writer->n_rows)
        write_box (writer, box);
      if (!sift_writing_advance (writer->writing, 0, error))
        return FALSE;
    }
  g_string_append (writer->out, "</g>\n");
  return TRUE;
}

static void
write_settings_of_pair (GString *out, const SiftTreePair *pair)
{
  put_attribute (out, "compares", pair->scale.is_absolute ? "costs" : "shares");
  put_attribute (out, "points", _ ("%s pp"));
  g_string_append_printf (out, " newKind=\"%u\" noiseKind=\"%u\" goneKind=\"%u\"", SIFT_FLAME_NEW,
                          SIFT_FLAME_NOISE, SIFT_FLAME_GONE);
  put_attribute (out, "new", C_ ("a change", "new"));
  put_attribute (out, "noise", C_ ("a change", "noise"));
  put_attribute (out, "gone", C_ ("a change", "gone"));
}

static void
write_settings (const Writer *writer)
{
  GString *out = writer->out;

  g_string_append_printf (out,
                          "<settings margin=\"%u\" headerHeight=\"%u\" rowHeight=\"%u\" textInset=\"%u\" "
                          "cellWidth=\"" G_STRINGIFY (CELL_WIDTH) "\" inlinedKind=\"%u\"",
                          MARGIN, HEADER_HEIGHT, ROW_HEIGHT, TEXT_INSET, SIFT_FLAME_INLINED);
  if (sift_flame_get_unit (writer->tree) != NULL)
    put_attribute (out, "unit", sift_flame_get_unit (writer->tree));
  if (writer->graph->pair != NULL)
    write_settings_of_pair (out, writer->graph->pair);
  if (writer->widened != 0)
    g_string_append_printf (out, " widened=\"%u\"", writer->widened);
  if (writer->graph->search != NULL)
    put_attribute (out, "query", writer->graph->search);
  put_attribute (out, "one", sift_flame_get_count_format (writer->tree, 1));
  put_attribute (out, "many", sift_flame_get_count_format (writer->tree, 100));
  put_attribute (out, "inlined", _ ("inlined in %s"));
  put_attribute (out, "search", _ ("Search for text or /pattern/"));
  put_attribute (out, "reset", _ ("Reset"));
  put_attribute (out, "matched", _ ("Matched: %s"));
  put_attribute (out, "ofFocus", _ ("%s of the widened box"));
  put_attribute (out, "badPattern", _ ("That is not a regular expression"));
  put_attribute (out, "hint", _ ("Click a box to widen it. Ctrl+F searches, and Escape resets."));
  g_string_append (out, "/>\n");
}

static void
write_label (const Writer *writer, guint32 id)
{
  GString *out = writer->out;
  const SiftCallLabel *label = sift_call_tree_get_label (writer->tree, id);
  SiftFlameStyle style = sift_flame_style_of_label (label, FALSE);
  g_autofree char *caption = dup_caption (writer, id);

  g_string_append_printf (out, "<label kind=\"%u\" shade=\"%u\"", style.kind, style.shade);
  put_attribute (out, "name", writer->names->pdata[id]);
  if (strcmp (caption, writer->names->pdata[id]) != 0)
    put_attribute (out, "caption", caption);
  if (writer->graph->is_match != NULL && writer->graph->is_match[id])
    put_attribute (out, "found", "1");
  if (label->binary != 0)
    put_attribute (out, "binary", get_binary_name (writer, id));
  g_string_append (out, "/>\n");
}

static void
write_change (GString *out, const SiftFlameGraph *graph, guint32 node)
{
  SiftFlameStyle style = sift_flame_graph_get_style (graph, node);

  g_string_append_printf (out, " %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %u %u",
                          graph->pair->sides[SIFT_BEFORE]->nodes[node].cost,
                          graph->pair->sides[SIFT_AFTER]->nodes[node].cost, style.kind, style.shade);
}

static void
write_nodes (const Writer *writer, guint32 first)
{
  g_string_append (writer->out, "<nodes>");
  for (guint32 i = first; i < writer->tree->n_nodes && i - first < NODES_IN_ELEMENT; i++)
    {
      const SiftCallNode *node = &writer->tree->nodes[i];
      char line[80];

      g_snprintf (line, sizeof line, "%u %u %d %" G_GUINT64_FORMAT " %u", node->depth, node->label,
                  node->is_inlined, node->cost, node->n_samples);
      g_string_append (writer->out, line);
      if (writer->graph->pair != NULL)
        write_change (writer->out, writer->graph, i);
      g_string_append_c (writer->out, '\n');
    }
  g_string_append (writer->out, "</nodes>\n");
}

static gboolean
write_data_and_script (const Writer *writer, GError **error)
{
  gboolean is_going = TRUE;

  g_string_append (writer->out, "<metadata><tree xmlns=\"urn:x-perfsift:call-tree\">\n");
  write_settings (writer);
  for (guint32 i = 0; i < writer->tree->labels->len && is_going; i++)
    {
      write_label (writer, i);
      is_going = sift_writing_advance (writer->writing, 0, error);
    }
  for (guint32 i = 0; i < writer->tree->n_nodes && is_going; i += NODES_IN_ELEMENT)
    {
      write_nodes (writer, i);
      is_going = sift_writing_advance (writer->writing, 0, error);
    }
  put_resource (g_string_append (writer->out, "</tree></metadata>\n<script><![CDATA[\n"),
                RESOURCES "sift-svg.js");
  g_string_append (writer->out, "]]></script>\n</svg>\n");
  return is_going && sift_writing_advance (writer->writing, writer->tree->nodes[0].n_samples, error);
}

static gboolean
write_graph (SiftWriting *writing, const SiftFlameGraph *graph, guint32 widened, GError **error)
{
  const SiftCallTree *tree = graph->tree;
  g_autoptr (GArray) boxes = sift_flame_layout_new (tree, widened, MIN_BOX_WIDTH / GRAPH_WIDTH);
  g_autoptr (GPtrArray) names = sift_call_tree_list_texts (tree);
  Writer writer = { writing, sift_output_get_buffer (writing->output), tree, names, graph, widened };
  guint n_rows = 0;

  for (guint i = 0; i < boxes->len; i++)
    n_rows = MAX (n_rows, tree->nodes[g_array_index (boxes, SiftFlameBox, i).node].depth + 1);
  writer.n_rows = MIN (n_rows, MAX_ROWS);
  writer.lowest_row = sift_flame_choose_lowest_row (tree, widened, n_rows, MAX_ROWS);
  write_start (&writer);
  write_header (&writer, n_rows - writer.n_rows);
  write_legend (writer.out, sift_flame_graph_get_first_kind (graph));
  return write_boxes (&writer, boxes, error) && write_data_and_script (&writer, error);
}

static gboolean
write_file (SiftWriting *writing, GError **error)
{
  SiftCallTreeOptions options = sift_call_tree_options_for_export (writing->selection);
  GCancellable *cancellable = sift_progress_get_cancellable (writing->progress);
  g_autoptr (SiftFlameGraph) graph =
      sift_flame_graph_new (writing->selection, writing->stacks, &options, NULL, cancellable);

  return !g_cancellable_set_error_if_cancelled (cancellable, error) && write_graph (writing, graph, 0, error);
}

gboolean
sift_svg_write_graph (SiftOutput *output,
                      const char *title,
                      const SiftFlameGraph *graph,
                      guint32 widened,
                      GError **error)
{
  return write_graph (&(SiftWriting){ .title = title, .output = output }, graph, widened, error);
}

const SiftWriter sift_svg_writer = { write_file };
