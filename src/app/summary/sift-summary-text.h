/* What the Summary says, and where its links lead. All text is printable. */

#pragma once

#include "analysis/sift-summary.h"
#include "analysis/sift-top-list.h"

typedef enum
{
  SIFT_FIGURE_DURATION,
  SIFT_FIGURE_PROCESSES,
  SIFT_FIGURE_THREADS,
  SIFT_FIGURE_SAMPLES,
  SIFT_FIGURE_ON_CPU,
  SIFT_FIGURE_OFF_CPU,
  SIFT_FIGURE_BLOCKED,
  SIFT_FIGURE_PREEMPTED,
  SIFT_N_FIGURES
} SiftFigureKind;

typedef struct
{
  const char *title; /* NULL if the figure is left out */
  char *value;
  char *detail;
  char *tooltip;
  guint32 event; /* that its link chooses, or SIFT_NONE */
  gboolean warns;
} SiftFigure;

/* @whole is the summary of the recording without a filter. */
SiftFigure sift_figure_of (SiftFigureKind kind,
                           const SiftSummary *summary,
                           const SiftSummary *whole,
                           const SiftIndex *index);
void sift_figure_clear (SiftFigure *self);

typedef struct
{
  char *name;
  char *detail;
  char *share;
  char *amount;
  char *tooltip;
  double fraction;
  GVariant *term; /* the target of results.filter for its link, or NULL */
  GMenu *menu;
} SiftTopLine;

SiftTopLine sift_top_line_of (const SiftTopLists *lists,
                              SiftTopKind kind,
                              guint place,
                              const SiftIndex *index,
                              const SiftStackSet *stacks,
                              guint32 event);
void sift_top_line_clear (SiftTopLine *self);
gboolean sift_top_list_is_shown (const SiftTopLists *lists, SiftTopKind kind);
/* A translated sentence to show in place of a list that would tell nothing, or NULL. */
const char *sift_top_list_excuse (const SiftTopLists *lists,
                                  SiftTopKind kind,
                                  const SiftIndex *index,
                                  guint32 event);

/* These two are empty if the header does not say. */
char *sift_summary_dup_command (const SiftIndex *index);
char *sift_summary_dup_machine (const SiftIndex *index);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SiftFigure, sift_figure_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SiftTopLine, sift_top_line_clear)
