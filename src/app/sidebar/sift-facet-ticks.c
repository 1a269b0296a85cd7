#include "app/sidebar/sift-facet-ticks.h"

#include "model/sift-pattern.h"
#include "model/sift-sieve.h"

struct _SiftFacetTicks
{
  SiftFacet *facet;
  SiftFilter *filter;
  SiftSieve *sieves[SIFT_N_KEYS][2]; /* of the facet's keys */
  gboolean has[2];                   /* terms of that sense */
};

SiftFacetTicks *
sift_facet_ticks_new (SiftFacet *facet, SiftFilter *filter)
{
  SiftFacetTicks *self = g_new0 (SiftFacetTicks, 1);

  self->facet = sift_facet_ref (facet);
  self->filter = g_object_ref (filter);
  for (SiftKey key = 0; key < SIFT_N_KEYS; key++)
    for (SiftSense sense = SIFT_KEEP; sense <= SIFT_EXCLUDE; sense++)
      if (key != SIFT_KEY_TIME && sift_facet_owns_key (facet->kind, key))
        self->has[sense] |= (self->sieves[key][sense] = sift_sieve_new (filter, key, sense)) != NULL;
  return self;
}

void
sift_facet_ticks_free (SiftFacetTicks *self)
{
  for (SiftKey key = 0; key < SIFT_N_KEYS; key++)
    for (SiftSense sense = SIFT_KEEP; sense <= SIFT_EXCLUDE; sense++)
      g_clear_pointer (&self->sieves[key][sense], sift_sieve_free);
  g_object_unref (self->filter);
  sift_facet_unref (self->facet);
  g_free (self);
}

static char *
dup_item (const SiftFacetEntry *entry)
{
  if (entry->value.name == NULL)
    return sift_key_value_to_string (&entry->value);
  if (entry->key == SIFT_KEY_TIME)
    return g_strdup (entry->value.name);
  return sift_pattern_escape (entry->needs_path ? entry->value.path : entry->value.name);
}

static guint
find_term (SiftFilter *filter, const SiftFacetEntry *entry, SiftSense sense)
{
  g_autofree char *item = dup_item (entry);

  for (guint i = 0; i < sift_filter_get_n_terms (filter); i++)
    {
      const SiftTerm *term = sift_filter_get_term (filter, i);

      if (term->key == entry->key && term->sense == sense && strcmp (term->item, item) == 0)
        return i;
    }
  return SIFT_NONE;
}

static void
remove_terms (SiftFilter *filter, const SiftFacetEntry *entry)
{
  for (SiftSense sense = SIFT_KEEP; sense <= SIFT_EXCLUDE; sense++)
    {
      guint position = find_term (filter, entry, sense);

      if (position != SIFT_NONE)
        sift_filter_remove_term (filter, position);
    }
}

static void
add_term (SiftFilter *filter, SiftKey key, SiftSense sense, const SiftFacetEntry *entry)
{
  g_autofree char *item = dup_item (entry);

  if (entry->value.is_known)
    sift_filter_add (filter, key, sense, item, NULL);
}

/* Of an entry without parts. */
static gboolean
passes (const SiftFacetTicks *self, guint32 place)
{
  const SiftFacetEntry *entry = sift_facet_get_entry (self->facet, place);
  SiftKeyValue socket = { FALSE };

  if (entry->parent != SIFT_NONE)
    socket = sift_facet_get_entry (self->facet, entry->parent)->value;
  for (SiftKey key = 0; key < SIFT_N_KEYS; key++)
    {
      const SiftKeyValue *value = key == SIFT_KEY_SOCKET ? &socket : &entry->value;

      if (sift_sieve_matches (self->sieves[key][SIFT_EXCLUDE], value) ||
          (self->sieves[key][SIFT_KEEP] != NULL && !sift_sieve_matches (self->sieves[key][SIFT_KEEP], value)))
        return FALSE;
    }
  return TRUE;
}

static gboolean
has_ticks (const SiftFacetTicks *self)
{
  return self->has[SIFT_KEEP] || self->has[SIFT_EXCLUDE];
}

SiftTick
sift_facet_ticks_get (const SiftFacetTicks *self, guint32 place)
{
  const SiftFacetEntry *entry = sift_facet_get_entry (self->facet, place);
  guint32 n_passing = 0;

  if (entry->key == SIFT_KEY_TIME)
    return find_term (self->filter, entry, SIFT_EXCLUDE) == SIFT_NONE ? SIFT_TICK_ON : SIFT_TICK_OFF;
  if (!has_ticks (self))
    return SIFT_TICK_OFF;
  for (guint32 i = entry->n_parts > 0; i <= entry->n_parts; i++)
    n_passing += (guint32) passes (self, place + i);
  if (n_passing == 0)
    return SIFT_TICK_OFF;
  return n_passing == MAX (entry->n_parts, 1) ? SIFT_TICK_ON : SIFT_TICK_MIXED;
}

/* For each entry, whether it is to pass. One with parts is if they all are. */
static guint8 *
find_wanted (const SiftFacetTicks *self, guint32 place, gboolean is_ticking, gboolean others_stay)
{
  guint8 *is_wanted = g_new0 (guint8, (gsize) self->facet->entries->len + 1);

  for (guint32 i = 0; i < self->facet->entries->len; i++)
    if (i == place || sift_facet_get_entry (self->facet, i)->parent == place)
      is_wanted[i] = (guint8) is_ticking;
    else
      is_wanted[i] = others_stay && passes (self, i);
  return is_wanted;
}

/* Names the entries that are wanted, or those that are not. With @gathers, a whole stands for its parts. */
static SiftFilter *
name_entries (const SiftFacetTicks *self, const guint8 *is_wanted, SiftSense sense, gboolean gathers)
{
  SiftFilter *filter = sift_facet_copy_other_terms (self->facet->kind, self->filter);

  for (guint32 i = 0; i < self->facet->entries->len; i++)
    {
      const SiftFacetEntry *entry = sift_facet_get_entry (self->facet, i);
      gboolean is_named = entry->n_parts > 0 ? gathers : is_wanted[i] == (sense == SIFT_KEEP);

      for (guint32 part = 1; part <= entry->n_parts; part++)
        is_named &= is_wanted[i + part] == (sense == SIFT_KEEP);
      if (!is_named)
        continue;
      add_term (filter, entry->key, sense, entry);
      i += entry->n_parts;
    }
  return filter;
}

/* A name can mean more than its entry, as `cycles` also means `cycles:u`. FALSE if a wanted entry is lost. */
static gboolean
exclude_strays (const SiftFacetTicks *self, const guint8 *is_wanted, SiftFilter *filter)
{
  g_autoptr (SiftFilter) before = sift_filter_copy (filter);
  g_autoptr (SiftFacetTicks) ticks = sift_facet_ticks_new (self->facet, before);
  gboolean is_right = TRUE;

  for (guint32 i = 0; i < self->facet->entries->len; i++)
    {
      const SiftFacetEntry *entry = sift_facet_get_entry (self->facet, i);

      if (entry->n_parts > 0 || passes (ticks, i) == is_wanted[i])
        continue;
      if (!is_wanted[i])
        add_term (filter, entry->key, SIFT_EXCLUDE, entry);
      else if (entry->value.is_known)
        is_right = FALSE;
    }
  return is_right;
}

/* Says it anew, in names of entries. */
static SiftFilter *
spell_out (const SiftFacetTicks *self, const guint8 *is_wanted, SiftSense sense)
{
  SiftFilter *filter = name_entries (self, is_wanted, sense, TRUE);

  if (exclude_strays (self, is_wanted, filter))
    return filter;
  g_object_unref (filter);
  filter = name_entries (self, is_wanted, SIFT_KEEP, FALSE);
  exclude_strays (self, is_wanted, filter);
  return filter;
}

static SiftTick
get_under (const SiftFacetTicks *self, SiftFilter *filter, guint32 place)
{
  g_autoptr (SiftFacetTicks) ticks = sift_facet_ticks_new (self->facet, filter);

  return sift_facet_ticks_get (ticks, place);
}

/* Binaries and symbols are too many to spell out, and not all are listed, so the terms that there are stay.
 * NULL if a pattern is in the way. */
static SiftFilter *
edit (const SiftFacetTicks *self, guint32 place, SiftChoice choice, gboolean is_ticking)
{
  const SiftFacetEntry *entry = sift_facet_get_entry (self->facet, place);
  g_autoptr (SiftFilter) others = sift_facet_copy_other_terms (self->facet->kind, self->filter);
  g_autoptr (SiftFilter) filter = sift_filter_copy (choice == SIFT_CHOICE_ONLY ? others : self->filter);
  SiftTick wanted = is_ticking ? SIFT_TICK_ON : SIFT_TICK_OFF;

  if (choice == SIFT_CHOICE_TOGGLE && has_ticks (self))
    {
      remove_terms (filter, entry);
      if (sift_filter_equal (filter, others) || get_under (self, filter, place) == wanted)
        return g_steal_pointer (&filter);
    }
  add_term (filter, entry->key, is_ticking ? SIFT_KEEP : SIFT_EXCLUDE, entry);
  return get_under (self, filter, place) == wanted ? g_steal_pointer (&filter) : NULL;
}

static SiftFilter *
choose_range (const SiftFacetTicks *self, guint32 place, SiftChoice choice)
{
  const SiftFacetEntry *entry = sift_facet_get_entry (self->facet, place);
  gboolean keeps = choice == SIFT_CHOICE_ONLY ||
                   (choice == SIFT_CHOICE_TOGGLE && sift_facet_ticks_get (self, place) == SIFT_TICK_OFF);
  SiftFilter *filter = sift_filter_copy (self->filter);

  if (choice == SIFT_CHOICE_ONLY)
    sift_filter_remove_key (filter, SIFT_KEY_TIME);
  remove_terms (filter, entry);
  if (choice != SIFT_CHOICE_REMOVE)
    add_term (filter, SIFT_KEY_TIME, keeps ? SIFT_KEEP : SIFT_EXCLUDE, entry);
  return filter;
}

/* Like hotspot's "Filter In By Symbol", each one narrows further. */
static SiftFilter *
choose_in_stack (const SiftFacetTicks *self, const SiftFacetEntry *entry, gboolean keeps)
{
  SiftFilter *filter = sift_filter_copy (self->filter);

  if (entry->key == SIFT_KEY_DSO)
    add_term (filter, keeps ? SIFT_KEY_STACK_DSO_ALL : SIFT_KEY_STACK_DSO, keeps ? SIFT_KEEP : SIFT_EXCLUDE,
              entry);
  else
    add_term (filter, keeps ? SIFT_KEY_STACK_SYMBOL_ALL : SIFT_KEY_STACK_SYMBOL,
              keeps ? SIFT_KEEP : SIFT_EXCLUDE, entry);
  return filter;
}

static gboolean
wants_any (const SiftFacet *facet, const guint8 *is_wanted)
{
  for (guint32 i = 0; i < facet->entries->len; i++)
    if (is_wanted[i] && sift_facet_get_entry (facet, i)->n_parts == 0)
      return TRUE;
  return FALSE;
}

SiftFilter *
sift_facet_ticks_choose (const SiftFacetTicks *self, guint32 place, SiftChoice choice)
{
  const SiftFacetEntry *entry = sift_facet_get_entry (self->facet, place);
  gboolean is_ticking = choice == SIFT_CHOICE_ONLY ||
                        (choice == SIFT_CHOICE_TOGGLE && sift_facet_ticks_get (self, place) != SIFT_TICK_ON);
  gboolean others_stay = choice == SIFT_CHOICE_EXCLUDE || (choice == SIFT_CHOICE_TOGGLE && has_ticks (self));
  g_autofree guint8 *is_wanted = NULL;
  SiftFilter *filter;

  if (entry->key == SIFT_KEY_TIME)
    return choose_range (self, place, choice);
  if (choice == SIFT_CHOICE_IN_STACK || choice == SIFT_CHOICE_NOT_IN_STACK)
    return choose_in_stack (self, entry, choice == SIFT_CHOICE_IN_STACK);
  if (self->facet->kind >= SIFT_FACET_BINARIES && (filter = edit (self, place, choice, is_ticking)) != NULL)
    return filter;

  is_wanted = find_wanted (self, place, is_ticking, others_stay);
  if (wants_any (self->facet, is_wanted))
    return spell_out (self, is_wanted, others_stay && !self->has[SIFT_KEEP] ? SIFT_EXCLUDE : SIFT_KEEP);
  return choice == SIFT_CHOICE_EXCLUDE ? spell_out (self, is_wanted, SIFT_EXCLUDE)
                                       : sift_facet_copy_other_terms (self->facet->kind, self->filter);
}

SiftFilter *
sift_facet_ticks_keep_matches (const SiftFacetTicks *self)
{
  SiftFilter *filter = sift_facet_copy_other_terms (self->facet->kind, self->filter);
  SiftKey key = sift_facet_get_entry (self->facet, 0)->key;
  g_autofree char *pattern = sift_search_dup_pattern (self->facet->search);

  if (self->facet->search_is_pattern && sift_facet_count_listed (self->facet) > 1)
    sift_filter_add (filter, key, SIFT_KEEP, pattern, NULL);
  else
    for (guint32 i = 0; i < sift_facet_count_listed (self->facet); i++)
      add_term (filter, key, SIFT_KEEP, sift_facet_get_entry (self->facet, i));
  return filter;
}
