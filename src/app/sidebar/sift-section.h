/* A part of the sidebar: a heading that folds it, and a checklist. Its signals tell of clicks: "toggled" once
 * it has folded or unfolded, "all" and "none". */

#pragma once

#include "app/sidebar/sift-checklist-view.h"

#define SIFT_TYPE_SECTION (sift_section_get_type ())
G_DECLARE_FINAL_TYPE (SiftSection, sift_section, SIFT, SECTION, GtkBox)

/* It starts folded. @form, which goes above the list, may be NULL. */
SiftSection *sift_section_new (const char *title, SiftChecklist *list, GtkWidget *form, gboolean offers_all);
SiftChecklistView *sift_section_get_view (SiftSection *self);
gboolean sift_section_is_expanded (SiftSection *self);
void sift_section_set_expanded (SiftSection *self, gboolean is_expanded);
/* Whether its list takes the sidebar's spare room. */
void sift_section_set_greedy (SiftSection *self, gboolean is_greedy);
/* How many terms of the filter are its own. */
void sift_section_set_n_terms (SiftSection *self, guint n_terms);
/* Why the list is empty, or NULL. */
void sift_section_set_excuse (SiftSection *self, const char *excuse);
