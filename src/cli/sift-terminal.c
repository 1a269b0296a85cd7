#include "cli/sift-terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#define USUAL_WIDTH 80

static guint
find_width (void)
{
  const char *columns = g_getenv ("COLUMNS");
  struct winsize size;
  guint64 width;

  if (columns != NULL && g_ascii_string_to_unsigned (columns, 10, 1, G_MAXUINT16, &width, NULL))
    return (guint) width;
  return ioctl (STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : USUAL_WIDTH;
}

SiftTerminal
sift_terminal_detect (void)
{
  const char *no_colour = g_getenv ("NO_COLOR");

  if (!isatty (STDOUT_FILENO))
    return (SiftTerminal){ 0 };
  return (SiftTerminal){ find_width (), (no_colour == NULL || *no_colour == '\0') &&
                                            g_strcmp0 (g_getenv ("TERM"), "dumb") != 0 };
}

void
sift_terminal_append (const SiftTerminal *self, GString *out, SiftStyle style, const char *text)
{
  static const char *const codes[] = {
    [SIFT_STYLE_STRONG] = "1", [SIFT_STYLE_FAINT] = "2", [SIFT_STYLE_HOT] = "31",
    [SIFT_STYLE_WARM] = "32",  [SIFT_STYLE_COOL] = "34",
  };

  if (self->has_colour && style != SIFT_STYLE_PLAIN)
    g_string_append_printf (out, "\033[%sm%s\033[0m", codes[style], text);
  else
    g_string_append (out, text);
}
