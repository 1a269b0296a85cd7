"""A private X server and session bus, on which programs run with warnings fatal."""

import contextlib
import os
import signal
import subprocess
import time

PATIENCE = 30  # seconds; only a failure waits this long
PROGRAMS = ("Xvfb", "dbus-daemon", "xdotool")


def wait_for(condition, what):
    """Returns the first true value of condition(). `what` may be a function, which is called on failure."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what() if callable(what) else what}"
        time.sleep(0.03)
    return value


def xdotool(*arguments):
    subprocess.run(["xdotool", *map(str, arguments)], check=True, timeout=PATIENCE)


@contextlib.contextmanager
def _server(*command):
    """Starts a server that prints its address once it is ready, and later ends it and its children."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True,
                          start_new_session=True) as process:
        try:
            address = process.stdout.readline().strip()
            assert address, f"{command[0]} did not start"
            yield address
        finally:
            os.killpg(process.pid, signal.SIGTERM)


@contextlib.contextmanager
def private_desktop(runtime_folder):
    """Points this process's environment at a new desktop. A process can use AT-SPI on only one."""
    before = dict(os.environ)
    for name in ("WAYLAND_DISPLAY", "AT_SPI_BUS_ADDRESS", "GTK_A11Y", "NO_AT_BRIDGE", "GTK_THEME",
                 "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"):
        os.environ.pop(name, None)
    os.environ.update(
        XDG_RUNTIME_DIR=str(runtime_folder), GDK_BACKEND="x11", GSK_RENDERER="cairo", GDK_DEBUG="gl-disable",
        GDK_DISABLE="gl,vulkan", GSETTINGS_BACKEND="memory", GIO_USE_VFS="local", GTK_USE_PORTAL="0",
        ADW_DISABLE_PORTAL="1", DEBUGINFOD_URLS="")
    try:
        with _server("Xvfb", "-displayfd", "1", "-screen", "0", "1920x1200x24", "-nolisten", "tcp",
                     "-noreset") as display:
            os.environ["DISPLAY"] = f":{display}"
            with _server("dbus-daemon", "--session", "--nofork", "--print-address") as bus:
                os.environ["DBUS_SESSION_BUS_ADDRESS"] = bus
                yield
    finally:
        os.environ.clear()
        os.environ.update(before)
