#include "config.h"

#include "util/sift-sandbox.h"

#include <glib/gi18n-lib.h>

#include "util/sift-shell.h"
#include "util/sift-text.h"

static gboolean
is_in_any (const char *path, const char *const *folders)
{
  for (; *folders != NULL; folders++)
    if (g_str_has_prefix (path, *folders))
      return TRUE;
  return FALSE;
}

gboolean
sift_is_sandboxed (void)
{
  return g_file_test ("/.flatpak-info", G_FILE_TEST_EXISTS);
}

gboolean
sift_sandbox_moves (const char *path)
{
  static const char *const folders[] = { "/usr/", "/lib/", "/lib32/", "/lib64/", "/bin/", "/sbin/", NULL };

  return is_in_any (path, folders) && sift_is_sandboxed ();
}

char *
sift_sandbox_explain (const char *path)
{
  static const char *const hidden[] = { "/tmp/", "/var/", "/root/", "/boot/", NULL };
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *flag = g_strdup_printf ("--filesystem=%s:ro", folder);
  g_autofree char *name = sift_dup_printable (path);
  g_autoptr (GString) command = g_string_new ("flatpak override --user");

  /* The sandbox has a /tmp of its own. */
  if (!is_in_any (path, hidden) || !sift_is_sandboxed () ||
      (strcmp (folder, "/tmp") != 0 && g_file_test (folder, G_FILE_TEST_IS_DIR)))
    return NULL;
  sift_shell_add_word (command, flag);
  sift_shell_add_word (command, SIFT_APP_ID);
  return g_strdup_printf (_ ("%s is out of the sandbox’s reach; run “%s”, and start Perfsift again"), name,
                          command->str);
}
