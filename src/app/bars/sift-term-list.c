#include "app/bars/sift-term-list.h"

#include "app/session/sift-term-label.h"
#include "model/sift-filter-flags.h"
#include "model/sift-pattern.h"
#include "model/sift-sieve.h"
#include "util/sift-text.h"

struct _SiftTermList
{
  SiftChecklist parent_instance;
  char *search;
  GArray *positions; /* in the filter; NULL until they are asked for */
};

G_DEFINE_FINAL_TYPE (SiftTermList, sift_term_list, SIFT_TYPE_CHECKLIST)

SiftFilter *
sift_filter_copy_without_term (SiftFilter *filter, guint position)
{
  SiftFilter *copy = sift_filter_copy (filter);

  sift_filter_remove_term (copy, position);
  sift_filter_tidy (copy);
  return copy;
}

static SiftFilter *
get_filter (gpointer self)
{
  return sift_session_get_filter (sift_checklist_get_session (self));
}

/* The terms that are the id of a task that the search finds. Making all their labels would be slower. */
static GHashTable *
find_named_ids (SiftTermList *self)
{
  const SiftOverview *overview = sift_session_get_overview (sift_checklist_get_session (self));
  const SiftIndex *index = overview->index;
  g_autofree guint8 *matches = sift_search_threads (overview, self->search);
  g_autoptr (GPtrArray) found = g_ptr_array_new ();
  GHashTable *terms = g_hash_table_new (NULL, NULL);

  for (SiftKey key = SIFT_KEY_PID; key <= SIFT_KEY_TID && matches != NULL; key++)
    for (SiftSense sense = SIFT_KEEP; sense <= SIFT_EXCLUDE; sense++)
      {
        g_autoptr (SiftSieve) sieve = sift_sieve_new (get_filter (self), key, sense);

        for (guint32 state = 0; sieve != NULL && state < index->states->len; state++)
          {
            SiftKeyValue value = sift_key_get_info (key)->get (index, NULL, state);

            if (matches[sift_index_get_state (index, state)->thread] >=
                (key == SIFT_KEY_PID ? SIFT_MATCH_PROCESS : SIFT_MATCH_THREAD))
              sift_sieve_find (sieve, &value, found);
          }
      }
  for (guint i = 0; i < found->len; i++)
    g_hash_table_add (terms, found->pdata[i]);
  return terms;
}

static char *
dup_flag (const SiftTerm *term)
{
  g_autofree char *item = sift_pattern_dup_readable (term->item);

  return g_strconcat ("--", sift_filter_get_flag (term->key, term->sense), *item != '\0' ? "=" : "", item,
                      NULL);
}

static gboolean
has_text (const SiftTerm *term, const char *needle)
{
  g_autofree char *flag = dup_flag (term);
  g_autofree char *folded = g_utf8_casefold (flag, -1);

  return strstr (folded, needle) != NULL;
}

static GArray *
get_positions (SiftChecklist *list)
{
  SiftTermList *self = SIFT_TERM_LIST (list);
  SiftFilter *filter = get_filter (self);
  g_autoptr (GHashTable) named = NULL;

  if (self->positions != NULL)
    return self->positions;
  self->positions = sift_array_new (guint);
  named = find_named_ids (self);
  for (guint i = 0; i < sift_filter_get_n_terms (filter); i++)
    if (*self->search == '\0' || g_hash_table_contains (named, sift_filter_get_term (filter, i)) ||
        has_text (sift_filter_get_term (filter, i), self->search))
      g_array_append_val (self->positions, i);
  return self->positions;
}

static const SiftTerm *
get_term (SiftChecklist *list, guint position)
{
  return sift_filter_get_term (get_filter (list), g_array_index (get_positions (list), guint, position));
}

static void
forget_positions (SiftTermList *self)
{
  g_clear_pointer (&self->positions, g_array_unref);
}

static guint
sift_term_list_get_length (SiftChecklist *list)
{
  return get_positions (list)->len;
}

static void
sift_term_list_describe (SiftChecklist *list, guint position, SiftLine *line)
{
  line->name = sift_term_dup_label (get_term (list, position),
                                    sift_session_get_overview (sift_checklist_get_session (list)));
  line->tick = SIFT_TICK_ON;
  line->choices = 1U << SIFT_CHOICE_TOGGLE | 1U << SIFT_CHOICE_REMOVE;
}

static char *
sift_term_list_dup_tooltip (SiftChecklist *list, guint position)
{
  g_autofree char *flag = dup_flag (get_term (list, position));

  return sift_dup_printable (flag);
}

static SiftFilter *
sift_term_list_choose (SiftChecklist *list, guint position, SiftChoice choice)
{
  return sift_filter_copy_without_term (get_filter (list),
                                        g_array_index (get_positions (list), guint, position));
}

static void
sift_term_list_finalize (GObject *object)
{
  forget_positions (SIFT_TERM_LIST (object));
  g_free (SIFT_TERM_LIST (object)->search);
  G_OBJECT_CLASS (sift_term_list_parent_class)->finalize (object);
}

static void
sift_term_list_class_init (SiftTermListClass *klass)
{
  SiftChecklistClass *list_class = SIFT_CHECKLIST_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = sift_term_list_finalize;
  list_class->get_length = sift_term_list_get_length;
  list_class->describe = sift_term_list_describe;
  list_class->dup_tooltip = sift_term_list_dup_tooltip;
  list_class->choose = sift_term_list_choose;
}

static void
sift_term_list_init (SiftTermList *self)
{
  self->search = g_strdup ("");
}

SiftTermList *
sift_term_list_new (SiftSession *session)
{
  SiftTermList *self = sift_checklist_new (SIFT_TYPE_TERM_LIST, session);

  g_signal_connect_object (session, "filter-changed", G_CALLBACK (forget_positions), self, G_CONNECT_SWAPPED);
  return self;
}

void
sift_term_list_search (SiftTermList *self, const char *text)
{
  g_free (self->search);
  self->search = g_strstrip (g_utf8_casefold (text, -1));
  forget_positions (self);
  sift_checklist_announce (self);
}
