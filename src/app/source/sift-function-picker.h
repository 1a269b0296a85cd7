/* A button with a function's name that offers the selection's others. It activates results.view-source. */

#pragma once

#include <adwaita.h>

#include "app/source/sift-exhibit.h"

#define SIFT_TYPE_FUNCTION_PICKER (sift_function_picker_get_type ())
G_DECLARE_FINAL_TYPE (SiftFunctionPicker, sift_function_picker, SIFT, FUNCTION_PICKER, AdwBin)

/* It borrows @exhibit until the next call. @function may be NULL. */
void sift_function_picker_show (SiftFunctionPicker *self,
                                const SiftExhibit *exhibit,
                                const SiftFunctionKey *function);
void sift_function_picker_pop_up (SiftFunctionPicker *self);
