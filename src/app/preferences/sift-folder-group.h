/* The rows that show and change one preference that is a list of folders. */

#pragma once

#include <adwaita.h>

#define SIFT_TYPE_FOLDER_GROUP (sift_folder_group_get_type ())
G_DECLARE_FINAL_TYPE (SiftFolderGroup, sift_folder_group, SIFT, FOLDER_GROUP, AdwPreferencesGroup)

/* It is static, and its texts are not translated yet. */
typedef struct
{
  const char *key;
  const char *flag;
  guint most;
  const char *title;
  const char *description;
  const char *add_label;
} SiftFolderPreference;

/* @given is NULL, or the folders that the flag has put in the preference's place. */
AdwPreferencesGroup *sift_folder_group_new (const SiftFolderPreference *preference, char *const *given);
