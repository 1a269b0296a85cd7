#pragma once

#include <adwaita.h>

#include "app/export/sift-export-choices.h"

/* Fills @row with what @get_choice gives. Its list shows each one's hint, and one that is not possible cannot
 * be picked there. @overview must outlive it. */
void sift_combo_row_offer (AdwComboRow *row, SiftChoiceFunc get_choice, const SiftOverview *overview);
