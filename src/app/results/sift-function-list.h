/* The rows of the table of functions. */

#pragma once

#include "analysis/sift-top-functions.h"
#include "app/session/sift-analysis.h"

typedef enum
{
  SIFT_FUNCTIONS_BY_NAME,
  SIFT_FUNCTIONS_BY_BINARY,
  SIFT_FUNCTIONS_BY_SELF,
  SIFT_FUNCTIONS_BY_INCLUSIVE,
  SIFT_N_FUNCTION_ORDERS
} SiftFunctionOrder;

typedef struct
{
  const SiftIndex *index;
  SiftStackSet *stacks;
  guint32 event;
  guint64 total_cost; /* of the selection */
  GArray *functions;  /* SiftFunctionCost */
} SiftFunctionList;

/* A SiftAnalysisFunc. The list is by self cost. */
gpointer sift_function_list_new (const SiftAnalysisInput *input);
void sift_function_list_free (SiftFunctionList *self);
/* Names rise, and costs fall. */
void sift_function_list_sort (SiftFunctionList *self, SiftFunctionOrder order);

/* As printable text. */
char *sift_function_list_dup_name (const SiftFunctionList *self, const SiftFunctionCost *function);
char *sift_function_list_dup_path (const SiftFunctionList *self, const SiftFunctionCost *function);
