#include "record/sift-output-log.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>

/* Laying out a longer one would stall the window. */
#define LONGEST_LINE 1000
#define ESCAPE '\033'

typedef enum
{
  IN_TEXT,
  AFTER_ESCAPE,
  IN_SEQUENCE, /* as for a colour */
  IN_STRING,   /* as for a title */
} Place;

struct _SiftOutputLog
{
  int fd;
  GMutex mutex;
  GString *raw; /* under the mutex */

  GString *text;
  gsize line_start;
  guint64 n_dropped;
  Place place;
  gboolean has_returned;
  GString *bytes; /* between reads, a character whose other bytes are yet to come */
};

static void
clear_log (gpointer data)
{
  SiftOutputLog *self = data;

  close (self->fd);
  g_mutex_clear (&self->mutex);
  g_string_free (self->raw, TRUE);
  g_string_free (self->text, TRUE);
  g_string_free (self->bytes, TRUE);
}

void
sift_output_log_unref (SiftOutputLog *self)
{
  g_atomic_rc_box_release_full (self, clear_log);
}

/* Takes what is waiting, within a bound. FALSE once all writers have gone. */
static gboolean
drain (SiftOutputLog *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  char buffer[4096];

  for (gsize i = 0; i < 2 * SIFT_OUTPUT_LOG_SIZE / sizeof buffer; i++)
    {
      gssize length = read (self->fd, buffer, sizeof buffer);

      if (length <= 0)
        return length < 0 && (errno == EAGAIN || errno == EINTR);
      g_string_append_len (self->raw, buffer, length);
      if (self->raw->len > 4 * SIFT_OUTPUT_LOG_SIZE)
        g_string_erase (self->raw, 0, (gssize) (self->raw->len - 2 * SIFT_OUTPUT_LOG_SIZE));
    }
  return TRUE;
}

static gpointer
keep_draining (gpointer data)
{
  g_autoptr (SiftOutputLog) self = data;

  do
    poll (&(struct pollfd){ self->fd, POLLIN }, 1, -1);
  while (drain (self));
  return NULL;
}

static gboolean
open_terminal (int fds[2])
{
  struct termios modes;

  fds[0] = posix_openpt (O_RDWR | O_NOCTTY | O_CLOEXEC);
  if (fds[0] < 0)
    return FALSE;
  fds[1] = unlockpt (fds[0]) == 0 ? ioctl (fds[0], TIOCGPTPEER, O_WRONLY | O_NOCTTY | O_CLOEXEC) : -1;
  if (fds[1] < 0)
    {
      close (fds[0]);
      return FALSE;
    }
  if (tcgetattr (fds[1], &modes) == 0)
    {
      cfmakeraw (&modes);
      tcsetattr (fds[1], TCSANOW, &modes);
    }
  ioctl (fds[1], TIOCSWINSZ, &(struct winsize){ .ws_row = 24, .ws_col = 100 });
  return TRUE;
}

SiftOutputLog *
sift_output_log_new (int *writer_fd, GError **error)
{
  SiftOutputLog *self;
  int fds[2];

  if (!open_terminal (fds) && !g_unix_open_pipe (fds, FD_CLOEXEC, error))
    return NULL;
  g_unix_set_fd_nonblocking (fds[0], TRUE, NULL);
  self = g_atomic_rc_box_new0 (SiftOutputLog);
  self->fd = fds[0];
  g_mutex_init (&self->mutex);
  self->raw = g_string_new (NULL);
  self->text = g_string_new (NULL);
  self->bytes = g_string_new (NULL);
  g_thread_unref (g_thread_new ("output", keep_draining, g_atomic_rc_box_acquire (self)));
  *writer_fd = fds[1];
  return self;
}

static void
end_line (SiftOutputLog *self)
{
  self->line_start = g_string_append_c (self->text, '\n')->len;
  self->has_returned = FALSE;
}

static void
add_character (SiftOutputLog *self, gunichar character)
{
  if (character == '\n')
    end_line (self);
  else if (character == '\r')
    self->has_returned = TRUE;
  else if (character == '\b' && self->text->len > self->line_start)
    g_string_truncate (self->text, g_utf8_prev_char (self->text->str + self->text->len) - self->text->str);
  else if (character == '\t' || !g_unichar_iscntrl (character))
    {
      if (self->has_returned)
        g_string_truncate (self->text, self->line_start);
      self->has_returned = FALSE;
      if (self->text->len - self->line_start >= LONGEST_LINE)
        end_line (self);
      g_string_append_unichar (self->text, character);
    }
}

/* A new line ends any escape code, so that a stray one hides little. */
static void
interpret (SiftOutputLog *self, gunichar character)
{
  if (character == ESCAPE)
    self->place = AFTER_ESCAPE;
  else if (self->place == IN_TEXT || character == '\n')
    {
      self->place = IN_TEXT;
      add_character (self, character);
    }
  else if (self->place == AFTER_ESCAPE && (character == '[' || character == ']'))
    self->place = character == '[' ? IN_SEQUENCE : IN_STRING;
  else if (self->place == IN_STRING ? character == '\a'
                                    : character >= (self->place == IN_SEQUENCE ? '@' : '0'))
    self->place = IN_TEXT;
}

/* Takes @bytes as new text, but for a last character that is incomplete. */
static char *
take_text (GString *bytes)
{
  const char *end = bytes->str + bytes->len;
  const char *last = g_utf8_find_prev_char (bytes->str, end);
  char *text;

  if (last != NULL && g_utf8_get_char_validated (last, end - last) == (gunichar) -2)
    end = last;
  text = g_utf8_make_valid (bytes->str, end - bytes->str);
  g_string_erase (bytes, 0, end - bytes->str);
  return text;
}

static void
drop_old_lines (SiftOutputLog *self)
{
  gsize length = self->line_start;
  guint n_lines = 0;

  /* Back from the last line, for as long as another fits. */
  for (gsize at = length;
       at-- > 0 && n_lines < SIFT_OUTPUT_LOG_LINES && self->text->len - at <= SIFT_OUTPUT_LOG_SIZE;)
    if (at == 0 || self->text->str[at - 1] == '\n')
      {
        length = at;
        n_lines++;
      }
  g_string_erase (self->text, 0, (gssize) length);
  self->line_start -= length;
  self->n_dropped += length;
}

const char *
sift_output_log_read (SiftOutputLog *self, guint64 *n_dropped)
{
  g_autoptr (GString) raw = NULL;
  g_autofree char *text = NULL;

  drain (self);
  g_mutex_lock (&self->mutex);
  raw = self->raw;
  self->raw = g_string_new (NULL);
  g_mutex_unlock (&self->mutex);

  for (gsize i = 0; i < raw->len; i++)
    if (raw->str[i] != '\0')
      g_string_append_c (self->bytes, raw->str[i]);
  text = take_text (self->bytes);
  for (const char *at = text; *at != '\0'; at = g_utf8_next_char (at))
    interpret (self, g_utf8_get_char (at));
  drop_old_lines (self);
  if (n_dropped != NULL)
    *n_dropped = self->n_dropped;
  return self->text->str;
}
