#include "config.h"

#include "app/sidebar/sift-facet-list.h"

#include <glib/gi18n-lib.h>

#include "app/session/sift-term-label.h"
#include "app/session/sift-work.h"
#include "app/sidebar/sift-facet-ticks.h"
#include "util/sift-text.h"

struct _SiftFacetList
{
  SiftChecklist parent_instance;
  SiftSession *session;
  SiftFacetKind kind;
  gboolean is_shown;
  char *search;
  gboolean owes_matches;

  SiftFacet *facet;      /* NULL before the first count */
  SiftFacetTicks *ticks; /* NULL until they are asked for */
  GCancellable *counting;
};

G_DEFINE_FINAL_TYPE (SiftFacetList, sift_facet_list, SIFT_TYPE_CHECKLIST)

static const SiftFacetTicks *
get_ticks (SiftFacetList *self)
{
  if (self->ticks == NULL)
    self->ticks = sift_facet_ticks_new (self->facet, sift_session_get_filter (self->session));
  return self->ticks;
}

static void
forget_ticks (SiftFacetList *self)
{
  g_clear_pointer (&self->ticks, sift_facet_ticks_free);
}

static gpointer
count (gpointer facet, GError **error)
{
  sift_facet_count (facet);
  return sift_facet_ref (facet);
}

static void on_counted (GObject *source, GAsyncResult *result, gpointer user_data);

/* One count runs at a time, and looks again when it is done. */
static void
update (SiftFacetList *self)
{
  static const SiftWork work = { count, (GDestroyNotify) sift_facet_unref,
                                 (GDestroyNotify) sift_facet_unref };
  const SiftSlice *slice = sift_session_get_slice (self->session);
  g_autoptr (SiftFacet) facet = NULL;

  if (!self->is_shown || self->counting != NULL || slice == NULL)
    return;
  facet = sift_facet_new (self->kind, sift_session_get_overview (self->session), slice->selection->filter,
                          sift_session_get_stacks (self->session), slice->event, self->search);
  if (self->facet == NULL || !sift_facet_equal (facet, self->facet))
    sift_work_async (&work, g_steal_pointer (&facet), sift_work_renew (&self->counting), on_counted, self);
  else if (self->owes_matches)
    {
      self->owes_matches = FALSE;
      if (*facet->search != '\0' && sift_facet_count_listed (self->facet) > 0)
        sift_checklist_apply (self, sift_facet_ticks_keep_matches (get_ticks (self)));
    }
  else if (self->facet->awaits_stacks)
    sift_checklist_announce (self);
}

static void
on_counted (GObject *source, GAsyncResult *result, gpointer user_data)
{
  SiftFacet *facet = sift_work_finish (result, NULL);
  SiftFacetList *self = user_data;

  if (facet == NULL)
    return;
  g_clear_object (&self->counting);
  forget_ticks (self);
  g_clear_pointer (&self->facet, sift_facet_unref);
  self->facet = facet;
  sift_checklist_announce (self);
  update (self);
}

static guint
sift_facet_list_get_length (SiftChecklist *list)
{
  SiftFacetList *self = SIFT_FACET_LIST (list);

  return self->facet != NULL ? sift_facet_count_listed (self->facet) : 0;
}

static char *
dup_name (SiftFacetList *self, const SiftFacetEntry *entry)
{
  SiftTimeRange range;

  if (!entry->value.is_known)
    return g_strdup (_ ("[unknown]"));
  if (entry->value.name == NULL)
    return g_strdup_printf (entry->key == SIFT_KEY_CPU ? _ ("CPU %d") : _ ("Socket %d"),
                            (int) entry->value.number);
  if (entry->key == SIFT_KEY_TIME && sift_time_range_parse (&range, entry->value.name, NULL))
    return sift_time_range_dup_label (&range, self->facet->overview);
  return sift_dup_printable (entry->value.name);
}

static void
sift_facet_list_describe (SiftChecklist *list, guint position, SiftLine *line)
{
  SiftFacetList *self = SIFT_FACET_LIST (list);
  const SiftFacetEntry *entry = sift_facet_get_entry (self->facet, position);

  line->name = dup_name (self, entry);
  line->share = entry->share;
  line->figure = self->kind == SIFT_FACET_EVENTS
                     ? sift_index_format_cost (self->facet->overview->index, entry->event, entry->cost)
                     : sift_format_share (entry->share);
  line->parent = entry->parent;
  line->depth = entry->parent != SIFT_NONE;
  line->tick = sift_facet_ticks_get (get_ticks (self), position);
  if (entry->needs_path)
    {
      line->title = sift_dup_printable (entry->value.path);
      line->detail = g_path_get_dirname (line->title);
    }
  if (!entry->value.is_known)
    return;
  line->choices = SIFT_USUAL_CHOICES;
  if (self->kind == SIFT_FACET_TIME)
    line->choices |= 1U << SIFT_CHOICE_REMOVE;
  else if (self->kind >= SIFT_FACET_BINARIES)
    line->choices |= 1U << SIFT_CHOICE_IN_STACK | 1U << SIFT_CHOICE_NOT_IN_STACK;
}

static char *
sift_facet_list_dup_tooltip (SiftChecklist *list, guint position)
{
  SiftFacetList *self = SIFT_FACET_LIST (list);
  const SiftIndex *index = self->facet->overview->index;
  const SiftFacetEntry *entry = sift_facet_get_entry (self->facet, position);
  g_autofree char *name = entry->value.is_known && entry->value.path != NULL
                              ? sift_dup_printable (entry->value.path)
                              : dup_name (self, entry);
  g_autofree char *amount = sift_index_format_cost (index, entry->event, entry->cost);
  g_autofree char *number = sift_format_count (entry->count);
  GString *text = g_string_append_c (g_string_new (name), '\n');

  if (entry->event < index->events->len)
    /* Translators: a cost such as "4.23 s", and a count */
    g_string_append_printf (text, ngettext ("%s in %s sample", "%s in %s samples", entry->count), amount,
                            number);
  else
    /* Translators: a time such as "4.23 s", and a count */
    g_string_append_printf (text, ngettext ("%s in %s wait", "%s in %s waits", entry->count), amount, number);
  if (!entry->value.is_known)
    g_string_append_printf (text, "\n%s", _ ("What has no name cannot be chosen"));
  return g_string_free (text, FALSE);
}

static SiftFilter *
sift_facet_list_choose (SiftChecklist *list, guint position, SiftChoice choice)
{
  return sift_facet_ticks_choose (get_ticks (SIFT_FACET_LIST (list)), position, choice);
}

static void
sift_facet_list_finalize (GObject *object)
{
  SiftFacetList *self = SIFT_FACET_LIST (object);

  sift_work_stop (&self->counting);
  forget_ticks (self);
  g_clear_pointer (&self->facet, sift_facet_unref);
  g_free (self->search);
  G_OBJECT_CLASS (sift_facet_list_parent_class)->finalize (object);
}

static void
sift_facet_list_class_init (SiftFacetListClass *klass)
{
  SiftChecklistClass *list_class = SIFT_CHECKLIST_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = sift_facet_list_finalize;
  list_class->get_length = sift_facet_list_get_length;
  list_class->describe = sift_facet_list_describe;
  list_class->dup_tooltip = sift_facet_list_dup_tooltip;
  list_class->choose = sift_facet_list_choose;
}

static void
sift_facet_list_init (SiftFacetList *self)
{
  self->search = g_strdup ("");
}

SiftFacetList *
sift_facet_list_new (SiftSession *session, SiftFacetKind kind)
{
  SiftFacetList *self = sift_checklist_new (SIFT_TYPE_FACET_LIST, session);

  self->session = session;
  self->kind = kind;
  g_signal_connect_object (session, "filter-changed", G_CALLBACK (forget_ticks), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "stacks-changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  return self;
}

void
sift_facet_list_set_shown (SiftFacetList *self, gboolean is_shown)
{
  self->is_shown = is_shown;
  self->owes_matches = FALSE;
  update (self);
}

void
sift_facet_list_search (SiftFacetList *self, const char *text)
{
  if (strcmp (text, self->search) == 0)
    return;
  g_free (self->search);
  self->search = g_strdup (text);
  self->owes_matches = FALSE;
  update (self);
}

void
sift_facet_list_keep_matches (SiftFacetList *self)
{
  self->owes_matches = TRUE;
  update (self);
}

const char *
sift_facet_list_get_excuse (SiftFacetList *self)
{
  if (self->facet == NULL || sift_facet_count_listed (self->facet) > 0 || self->kind == SIFT_FACET_TIME)
    return NULL;
  if (self->facet->awaits_stacks)
    return sift_session_get_unwinding_trouble (self->session) != NULL
               ? _ ("The call stacks have not been read")
               : _ ("Waiting for the call stacks…");
  return *self->facet->search != '\0' ? _ ("No matches") : _ ("The rest of the filter leaves nothing");
}
