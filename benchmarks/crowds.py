"""Drawing ninjas by instancing, against drawing each by itself: `python -m benchmarks.crowds`.

Both ways draw the same picture from the same levels of detail; the third has every mesh at its finest. Times are CPU
times of the best frame, with the pixels read back. On a software rasteriser they include what a GPU would do, so the
frame is also timed with every triangle left out, which leaves what this process must do on any machine.
"""

import time
from unittest import mock

import graph_core as kt
from app.roaming import Roaming
from viewport.headless import photographer
from viewport.view import View

SIZE = (960, 540)
COUNTS = (100, 1000)
FRAMES = 3


def main() -> None:
    with photographer(*SIZE) as photograph:
        from OpenGL import GL

        from viewport.crowd import renderer

        draw, calls = GL.glDrawElementsInstanced, []

        def frame(view: View, together: bool, triangles: bool) -> tuple[float, int]:
            def counted(kind: int, count: int, *rest: object) -> None:
                calls.append(count)
                draw(kind, count * triangles, *rest)

            most = renderer.most_copies if together else lambda _: 1
            times = []
            with (
                mock.patch.object(GL, "glDrawElementsInstanced", counted),
                mock.patch.object(renderer, "most_copies", most),
            ):
                for _ in range(FRAMES):
                    calls.clear()
                    started = time.process_time()
                    photograph(view)
                    times.append(1000 * (time.process_time() - started))
            return min(times), len(calls)

        print(GL.glGetString(GL.GL_RENDERER).decode())
        for count in COUNTS:
            view = View()
            view.show_crowd(Roaming(kt.load("builtin:ninja"), count).crowd)
            for title, triangles in (("with no triangles", False), ("whole frame", True)):
                (ours, few), (singly, many) = (frame(view, together, triangles) for together in (True, False))
                print(
                    f"{count:>5,} ninjas, {title}: instanced {ours:.0f} ms in {few} calls,"
                    f" one by one {singly:.0f} ms in {many:,}: {singly / ours:.1f} times"
                )
            assert view.crowd
            view.crowd.coarsest = 0
            finest, _ = frame(view, False, True)
            print(f"{count:>5,} ninjas, one by one at their finest: {finest:.0f} ms: {finest / ours:.1f} times")


if __name__ == "__main__":
    main()
