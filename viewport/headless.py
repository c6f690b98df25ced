"""Pictures of a View with no window: through EGL on Linux, which needs no display, and elsewhere a hidden window."""

import ctypes
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import numpy as np
from numpy.typing import NDArray

from graph_core.errors import KinetreeError
from viewport.view import View

Picture = NDArray[np.uint8]  # (height, width, 3) sRGB, top row first

_LINES_PER_PIXEL = 1 / 600  # of the shorter side; lines thicken in pictures larger than that


def pixel_ratio(width: int, height: int) -> float:
    """How many times as large lines and text are in a picture of that size."""
    return max(min(width, height) * _LINES_PER_PIXEL, 1)


@contextmanager
def photographer(width: int, height: int) -> Iterator[Callable[[View], Picture]]:
    """Yield a function that takes pictures of that size, in an OpenGL context of its own."""
    with context():
        from OpenGL import GL

        from viewport.gpu import Target
        from viewport.renderer import Renderer

        renderer, film = Renderer(), Target(width, height, color=True, depth=True)

        def photograph(view: View) -> Picture:
            GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, film.id)
            renderer.draw(view, width, height, pixel_ratio(width, height))
            pixels = np.empty((height, width, 3), dtype=np.uint8)
            GL.glPixelStorei(GL.GL_PACK_ALIGNMENT, 1)
            GL.glReadPixels(0, 0, width, height, GL.GL_RGB, GL.GL_UNSIGNED_BYTE, pixels)
            return pixels[::-1].copy()

        yield photograph


@contextmanager
def context() -> Iterator[None]:
    """Make an OpenGL context of its own current."""
    with _surfaceless() if sys.platform == "linux" else hidden_window():
        yield


@contextmanager
def hidden_window() -> Iterator[None]:
    """The way of Windows and macOS, which have no EGL. On macOS it must be the main thread's."""
    import glfw

    glfw.init_hint(glfw.COCOA_MENUBAR, glfw.FALSE)
    glfw.init_hint(glfw.COCOA_CHDIR_RESOURCES, glfw.FALSE)
    hints = {
        glfw.VISIBLE: glfw.FALSE,
        glfw.CONTEXT_VERSION_MAJOR: 3,
        glfw.CONTEXT_VERSION_MINOR: 3,
        glfw.OPENGL_PROFILE: glfw.OPENGL_CORE_PROFILE,
        glfw.OPENGL_FORWARD_COMPAT: glfw.TRUE,
    }
    with ExitStack() as stack:
        try:
            with warnings.catch_warnings(action="error", category=glfw.GLFWError):
                glfw.init()
                for hint in hints.items():
                    glfw.window_hint(*hint)
                window = glfw.create_window(64, 64, "Kinetree", None, None)
                stack.callback(glfw.destroy_window, window)
                glfw.make_context_current(window)
        except glfw.GLFWError as error:
            raise KinetreeError(
                f"drawing needs OpenGL 3.3 and a desktop, and this machine gave none: {error}"
            ) from None
        yield


@contextmanager
def _surfaceless() -> Iterator[None]:
    # EGL and PyOpenGL read these as they load, which is why OpenGL is imported no sooner.
    os.environ["EGL_PLATFORM"] = "surfaceless"
    os.environ["PYOPENGL_PLATFORM"] = "egl"
    with ExitStack() as stack:
        try:
            _make_current(stack)
        # PyOpenGL reports a missing library or driver with several unrelated kinds of exception.
        except Exception as error:
            cause = getattr(error, "err", error)  # EGL's own errors print all of the call's arguments
            raise KinetreeError(
                f"drawing without a window needs OpenGL 3.3 through EGL, and this machine gave none ({cause!r})."
                " On Debian or Ubuntu: apt install libegl1 libgl1 libgl1-mesa-dri"
            ) from error
        yield


def _make_current(stack: ExitStack) -> None:
    from OpenGL import EGL

    def attributes(*values: int) -> ctypes.Array:
        return (EGL.EGLint * (len(values) + 1))(*values, EGL.EGL_NONE)

    display = EGL.eglGetDisplay(EGL.EGL_DEFAULT_DISPLAY)
    if not display or not EGL.eglInitialize(display, None, None):
        raise RuntimeError("EGL found no driver")
    EGL.eglBindAPI(EGL.EGL_OPENGL_API)
    config, found = EGL.EGLConfig(), EGL.EGLint()
    wanted = attributes(EGL.EGL_SURFACE_TYPE, EGL.EGL_PBUFFER_BIT, EGL.EGL_RENDERABLE_TYPE, EGL.EGL_OPENGL_BIT)
    EGL.eglChooseConfig(display, wanted, ctypes.pointer(config), 1, ctypes.pointer(found))
    version = attributes(
        *(EGL.EGL_CONTEXT_MAJOR_VERSION, 3, EGL.EGL_CONTEXT_MINOR_VERSION, 3),
        *(EGL.EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL.EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT),
    )
    context = EGL.eglCreateContext(display, config, EGL.EGL_NO_CONTEXT, version)
    stack.callback(EGL.eglDestroyContext, display, context)
    EGL.eglMakeCurrent(display, EGL.EGL_NO_SURFACE, EGL.EGL_NO_SURFACE, context)
    stack.callback(EGL.eglMakeCurrent, display, EGL.EGL_NO_SURFACE, EGL.EGL_NO_SURFACE, EGL.EGL_NO_CONTEXT)
