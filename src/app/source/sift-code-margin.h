/* One column beside a pane's text: its inclusive costs, its self costs, or its line numbers or addresses. */

#pragma once

#include <gtksourceview/gtksource.h>

#include "app/source/sift-exhibit.h"

#define SIFT_TYPE_CODE_MARGIN (sift_code_margin_get_type ())
G_DECLARE_FINAL_TYPE (SiftCodeMargin, sift_code_margin, SIFT, CODE_MARGIN, GtkSourceGutterRenderer)

typedef enum
{
  SIFT_MARGIN_INCLUSIVE,
  SIFT_MARGIN_SELF,
  SIFT_MARGIN_PLACE,
  SIFT_N_MARGINS
} SiftMarginKind;

SiftCodeMargin *sift_code_margin_new (SiftMarginKind kind);
/* It borrows @exhibit, which may be NULL, until the next call. */
void sift_code_margin_show (SiftCodeMargin *self, const SiftExhibit *exhibit, guint32 page);
