/* Lines with check boxes that stand for a part of a session's filter. A line is described only when it is
 * shown. "changed" says that any of them, or their number, may be different. */

#pragma once

#include "app/session/sift-session.h"

/* What the user can do with a line, in the order of its menu. */
typedef enum
{
  SIFT_CHOICE_TOGGLE,
  SIFT_CHOICE_ONLY,
  SIFT_CHOICE_WITH_CHILDREN,
  SIFT_CHOICE_EXCLUDE,
  SIFT_CHOICE_REMOVE,
  SIFT_CHOICE_IN_STACK,
  SIFT_CHOICE_NOT_IN_STACK,
  SIFT_N_CHOICES
} SiftChoice;

#define SIFT_USUAL_CHOICES (1U << SIFT_CHOICE_TOGGLE | 1U << SIFT_CHOICE_ONLY | 1U << SIFT_CHOICE_EXCLUDE)

/* Its strings are printable, and all but the name may be NULL. */
typedef struct
{
  char *name;   /* "myApp" */
  char *detail; /* "4711" */
  char *title;  /* for screen readers, if the name is not enough: "myApp (4711)" */
  char *figure; /* "31.2 %". Without it there is no bar */
  double share;
  guint32 color; /* a process's, or SIFT_NONE */
  guint depth;
  guint parent; /* a position, or SIFT_NONE */
  SiftTick tick;
  guint choices; /* a bit for each SiftChoice */
  gboolean can_expand;
  gboolean is_expanded;
} SiftLine;

void sift_line_clear (SiftLine *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SiftLine, sift_line_clear)

static inline const char *
sift_line_get_title (const SiftLine *self)
{
  return self->title != NULL ? self->title : self->name;
}

#define SIFT_TYPE_CHECKLIST (sift_checklist_get_type ())
G_DECLARE_DERIVABLE_TYPE (SiftChecklist, sift_checklist, SIFT, CHECKLIST, GObject)

/* They get only positions that exist, and choices that the line has. */
struct _SiftChecklistClass
{
  GObjectClass parent_class;

  guint (*get_length) (SiftChecklist *self);
  void (*describe) (SiftChecklist *self, guint position, SiftLine *line);
  char *(*dup_tooltip) (SiftChecklist *self, guint position);
  SiftFilter *(*choose) (SiftChecklist *self, guint position, SiftChoice choice);
  void (*set_expanded) (SiftChecklist *self, guint position, gboolean is_expanded); /* if any line can */
};

/* For subclasses. */
gpointer sift_checklist_new (GType type, SiftSession *session);
void sift_checklist_announce (gpointer self);
SiftSession *sift_checklist_get_session (gpointer self);
/* Takes @filter, and makes it the session's. */
void sift_checklist_apply (gpointer self, SiftFilter *filter);

guint sift_checklist_get_length (SiftChecklist *self);
/* Past the end, a line has no name, there is no tooltip, and nothing can be chosen. */
SiftLine sift_checklist_describe (SiftChecklist *self, guint position);
char *sift_checklist_dup_tooltip (SiftChecklist *self, guint position);
/* FALSE if the line does not have that choice. */
gboolean sift_checklist_choose (SiftChecklist *self, guint position, SiftChoice choice);
/* FALSE if that changes nothing. */
gboolean sift_checklist_set_expanded (SiftChecklist *self, guint position, gboolean is_expanded);
