/* How a cost differs between the two sides of a comparison, and whether sampling alone could explain that. */

#pragma once

#include "model/sift-index.h"

typedef enum
{
  SIFT_BEFORE,
  SIFT_AFTER,
  SIFT_N_SIDES
} SiftSide;

/* What the costs of one event are measured against. */
typedef struct
{
  const SiftIndex *index;       /* the later side's */
  guint32 events[SIFT_N_SIDES]; /* each of its own side's index */
  gboolean is_absolute;         /* costs are compared, and not shares */
  gboolean counts_branches;
  guint64 totals[SIFT_N_SIDES];
  double
      n_draws[SIFT_N_SIDES]; /* so many samples of equal weight would be as exact as those that there are */
} SiftScale;

typedef struct
{
  guint64 costs[SIFT_N_SIDES];
  double shares[SIFT_N_SIDES];
  double amount; /* after less before: of the shares, or of the costs as a part of the larger total */
  gboolean is_noise;
} SiftChange;

SiftChange sift_change_measure (const SiftScale *scale, guint64 before, guint64 after);

/* For sorting: those beyond noise first, and then by falling size. */
int sift_change_compare (const SiftChange *a, const SiftChange *b);
/* One share cannot move without the others moving as much. Of the first two after sorting, this tells whether
 * @second is rather the cause and @first its echo: they are about as large, and the cost of @first has
 * held. */
gboolean sift_change_is_echo (const SiftChange *first, const SiftChange *second, const SiftScale *scale);

/* New, translated and printable text. */
char *sift_scale_format_cost (const SiftScale *self, guint64 cost);
/* The share of @side, or its cost. */
char *sift_change_format_side (const SiftChange *self, const SiftScale *scale, SiftSide side);
/* "+15.2 pp", or "−98.2 ms". */
char *sift_change_format_amount (const SiftChange *self, const SiftScale *scale);
/* Lends "noise", "new" or "gone"; NULL for any other. */
const char *sift_change_get_remark (const SiftChange *self);
/* "25.0 % → 40.2 % · +15.2 pp", and that remark. */
char *sift_change_format (const SiftChange *self, const SiftScale *scale);
/* The same, and a second line in the other measure. */
char *sift_change_describe (const SiftChange *self, const SiftScale *scale);
/* "1.20 s → 1.50 s (+25.0 %)" */
char *sift_scale_format_totals (const SiftScale *self);
/* Lends what to say if all rows are within noise. */
const char *sift_scale_describe_calm (const SiftScale *self);
