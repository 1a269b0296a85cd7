/* The selection's functions, with their self and inclusive costs. */

#pragma once

#include <adwaita.h>

#include "app/session/sift-session.h"

#define SIFT_TYPE_FUNCTION_TABLE (sift_function_table_get_type ())
G_DECLARE_FINAL_TYPE (SiftFunctionTable, sift_function_table, SIFT, FUNCTION_TABLE, GtkBox)

/* Call it once, before the widget is shown. */
void sift_function_table_attach (SiftFunctionTable *self, SiftSession *session);
