/* libdebuginfod is loaded when it is first needed. Linked, it would bring curl and some thirty more libraries
 * into every run. */

#include "config.h"

#include "symbols/sift-debuginfod.h"

#include <dlfcn.h>
#include <elfutils/debuginfod.h>
#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <pthread.h>

#define DECLARE(name) __typeof__ (&debuginfod_##name) (name)
#define LOAD(name) ((library.name = dlsym (handle, "debuginfod_" #name)) != NULL)

static struct
{
  gboolean is_loaded;
  DECLARE (begin);
  DECLARE (end);
  DECLARE (find_debuginfo);
  DECLARE (find_executable);
  DECLARE (set_progressfn);
  DECLARE (set_user_data);
  DECLARE (get_user_data);
} library;

struct _SiftDebuginfod
{
  SiftProgress *progress;
  pthread_mutex_t lock;
  debuginfod_client *client;
  const char *breakdown; /* why the servers are asked no more, or NULL */
};

static void
load_library (void)
{
  void *handle = dlopen (DEBUGINFOD_SONAME, RTLD_NOW | RTLD_LOCAL);

  library.is_loaded = handle != NULL && LOAD (begin) && LOAD (end) && LOAD (find_debuginfo) &&
                      LOAD (find_executable) && LOAD (set_progressfn) && LOAD (set_user_data) &&
                      LOAD (get_user_data);
}

gboolean
sift_debuginfod_is_set_up (void)
{
  const char *urls = g_getenv (DEBUGINFOD_URLS_ENV_VAR);

  return urls != NULL && urls[strspn (urls, " ")] != '\0';
}

SiftDebuginfod *
sift_debuginfod_new (SiftProgress *progress)
{
  SiftDebuginfod *self;

  if (!sift_debuginfod_is_set_up ())
    return NULL;
  self = g_new0 (SiftDebuginfod, 1);
  self->progress = progress;
  pthread_mutex_init (&self->lock, NULL);
  return self;
}

void
sift_debuginfod_free (SiftDebuginfod *self)
{
  if (self->client != NULL)
    library.end (self->client);
  pthread_mutex_destroy (&self->lock);
  g_free (self);
}

static int
on_progress (debuginfod_client *client, long done, long total)
{
  SiftProgress *progress = library.get_user_data (client);

  sift_progress_set_aside (progress, _ ("Downloading debug information"), (guint64) MAX (done, 0),
                           (guint64) MAX (total, 0));
  return !sift_progress_advance (progress, 0, NULL);
}

static void
start_client (SiftDebuginfod *self)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;

  pthread_once (&once, load_library);
  if (!library.is_loaded || (self->client = library.begin ()) == NULL)
    {
      self->breakdown = _ ("libdebuginfod is not installed");
      return;
    }
  library.set_user_data (self->client, self->progress);
  library.set_progressfn (self->client, on_progress);
}

/* libdebuginfod takes a cancelled download for a file that no server has, and notes that as an empty file,
 * which would keep it from asking again for ten minutes. */
static void
forget_miss (SiftDownload kind, const SiftBuildId *id)
{
  g_autofree char *hex = sift_build_id_to_string (id);
  g_autofree char *old_cache = g_build_filename (g_get_home_dir (), ".debuginfod_client_cache", NULL);
  g_autofree char *new_cache = g_build_filename (g_get_user_cache_dir (), "debuginfod_client", NULL);
  const char *given = g_getenv (DEBUGINFOD_CACHE_PATH_ENV_VAR);
  g_autofree char *note =
      g_build_filename (given != NULL                                 ? given
                        : g_file_test (old_cache, G_FILE_TEST_EXISTS) ? old_cache
                                                                      : new_cache,
                        hex, kind == SIFT_DOWNLOAD_BINARY ? "executable" : "debuginfo", NULL);
  struct stat status;

  if (stat (note, &status) == 0 && status.st_size == 0)
    g_unlink (note);
}

/* Returns why it failed, or NULL if it got an answer, even one without a @path. */
static const char *
download (SiftDebuginfod *self, SiftDownload kind, const SiftBuildId *id, char **path)
{
  char *found = NULL;
  int result = (kind == SIFT_DOWNLOAD_BINARY ? library.find_executable : library.find_debuginfo) (
      self->client, id->bytes, (int) id->size, &found);

  sift_progress_set_aside (self->progress, NULL, 0, 0);
  if (result >= 0)
    {
      close (result);
      *path = g_strdup (found);
      free (found);
    }
  else if (!sift_progress_advance (self->progress, 0, NULL))
    forget_miss (kind, id);
  if (result >= 0 || result == -ENOENT)
    return NULL;
  /* Waiting for such a server once is enough. */
  if (result == -ETIME || result == -ETIMEDOUT || result == -EHOSTUNREACH)
    self->breakdown = g_strerror (-result);
  return g_strerror (-result);
}

char *
sift_debuginfod_fetch (SiftDebuginfod *self, SiftDownload kind, const SiftBuildId *id, SiftFinding *finding)
{
  const char *failure;
  char *path = NULL;

  pthread_mutex_lock (&self->lock);
  if (self->client == NULL && self->breakdown == NULL)
    start_client (self);
  if ((failure = self->breakdown) == NULL && sift_progress_advance (self->progress, 0, NULL))
    failure = download (self, kind, id, &path);
  pthread_mutex_unlock (&self->lock);

  /* The URLs are left out, since they may hold a password. */
  if (failure != NULL)
    sift_finding_add_doubt (finding,
                            sift_diagnostic_new (SIFT_CAUSE_DOWNLOAD_FAILED, DEBUGINFOD_URLS_ENV_VAR,
                                                 _ ("Debug information could not be downloaded (%s); check "
                                                    "DEBUGINFOD_URLS, or pass --no-debuginfod"),
                                                 failure));
  return path;
}
