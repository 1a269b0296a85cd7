"""The other tests draw with cairo. Most people have a GPU, for which our pictures take another way."""

import shutil
import subprocess

import pytest

from .desktop import wait_for, xdotool

WITH_GL = {"GSK_RENDERER": "opengl", "GDK_DEBUG": "", "GDK_DISABLE": "vulkan"}


def photograph_colours(app):
    """{position: pixel} of a sample of what is not grey, which is mostly the flame graph and the timeline."""
    app.focus()
    app.show_view("Flame Graph")
    xdotool("mousemove", 1919, 1199)
    command = ["convert", f"x:{app.x_window('example')}", "-sample", "25%", "-depth", "8", "rgb:-"]
    pictures = []

    def is_still():
        data = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
        pixels = enumerate(zip(data[0::3], data[1::3], data[2::3]))
        pictures.append({position: pixel for position, pixel in pixels if max(pixel) - min(pixel) > 40})
        return pictures[-4:] == pictures[-1:] * 4 and len(pictures[-1]) > len(data) / 3 / 10

    wait_for(is_still, "a tenth of the window to be in colour, and to stand still")
    app.process.terminate()
    app.process.wait()
    return pictures[-1]


@pytest.mark.parametrize("scale", ["1", "2"])
def test_opengl_draws_what_cairo_does(launch, example, scale):
    if not shutil.which("convert"):
        pytest.skip("ImageMagick is not installed")
    app = launch(example, env={"GDK_SCALE": scale, **WITH_GL})
    with_gl = photograph_colours(app)
    if "Failed to realize" in app.log():
        pytest.skip("this display has no OpenGL")
    with_cairo = photograph_colours(launch(example, env={"GDK_SCALE": scale}))

    alike = [position for position in with_gl.keys() & with_cairo.keys()
             if all(abs(a - b) <= 8 for a, b in zip(with_gl[position], with_cairo[position]))]
    assert len(alike) > 0.97 * len(with_gl.keys() | with_cairo.keys())
