"""Pictures written as PNG, GIF and MP4. Films are encoded a frame at a time, so memory doesn't grow with length."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer
from av.filter import Graph
from av.filter.context import FilterContext
from av.video.reformatter import ColorRange, Colorspace
from PIL import Image

from graph_core.behaviour.speech.utterance import RATE, Samples
from viewport.headless import Picture

_BT709 = 1  # H.273's number for these primaries
_SRGB_TRANSFER = 13


def write_png(path: Path, picture: Picture) -> None:
    Image.fromarray(picture).save(path, "PNG")


def write_mp4(path: Path, frames: Iterable[tuple[Picture, Samples | None]], fps: int, size: tuple[int, int]) -> None:
    """H.264 in yuv420p and AAC, which every player takes. Both sides must be even.

    Each picture comes with the sound that is heard while it shows, if any. A film with none has no track for it.
    """
    with av.open(f"file:{path}", "w", "mp4", options={"movflags": "+faststart"}) as film:
        stream = film.add_stream("libx264", fps, options={"crf": "18", "preset": "fast"})
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height = size
        stream.pix_fmt = "yuv420p"
        codec = stream.codec_context
        codec.colorspace, codec.color_range = Colorspace.ITU709, ColorRange.MPEG
        codec.color_primaries, codec.color_trc = _BT709, _SRGB_TRANSFER
        track = _SoundTrack(film)
        for index, (picture, samples) in enumerate(frames):
            track.add(samples, until=(index + 1) * RATE // fps)
            frame = _frame(picture, index, fps).reformat(
                format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG
            )
            film.mux(stream.encode(frame))
        film.mux(stream.encode())
        track.finish()


class _SoundTrack:
    """It stays empty until there is a sound, and MP4's writer leaves out an empty track."""

    def __init__(self, film: OutputContainer) -> None:
        self._film, self._written = film, 0
        self._stream = film.add_stream("aac", RATE, layout="mono")

    def add(self, samples: Samples | None, until: int) -> None:
        """Samples that end at the film's `until`, after as much silence as that takes."""
        if samples is None and not self._written:
            return
        start = until - (0 if samples is None else len(samples))
        while self._written < start:
            self._write(np.zeros(min(start - self._written, RATE), np.int16))
        if samples is not None:
            self._write(samples)

    def finish(self) -> None:
        if self._written:
            self._film.mux(self._stream.encode())

    def _write(self, samples: Samples) -> None:
        frame = av.AudioFrame.from_ndarray(samples[None], "s16", "mono")
        frame.sample_rate, frame.pts, frame.time_base = RATE, self._written, Fraction(1, RATE)
        self._written += len(samples)
        self._film.mux(self._stream.encode(frame))


def write_gif(
    path: Path, pictures: Iterable[Picture], fps: int, size: tuple[int, int], samples: Iterable[Picture]
) -> None:
    """A looping GIF. All its frames share one palette, chosen from `samples`, so that no colour flickers."""
    palette = _palette(samples, fps, size)
    graph = _graph()
    source = _source(graph, size, "rgb24", fps)
    swatches = _source(graph, (palette.width, palette.height), palette.format.name, fps)
    indexing = graph.add("paletteuse", "dither=none")
    source.link_to(indexing, 0, 0)
    swatches.link_to(indexing, 0, 1)
    sink = graph.add("buffersink")
    indexing.link_to(sink)
    graph.configure()
    swatches.push(palette)
    swatches.push(None)
    with av.open(f"file:{path}", "w", "gif") as film:
        stream = film.add_stream("gif", fps)
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height = size
        stream.pix_fmt = "pal8"
        for index, picture in enumerate(pictures):
            source.push(_frame(picture, index, fps))
            film.mux(stream.encode(_pulled(sink)))
        film.mux(stream.encode())


def _palette(samples: Iterable[Picture], fps: int, size: tuple[int, int]) -> av.VideoFrame:
    graph = _graph()
    source, sink = _source(graph, size, "rgb24", fps), graph.add("buffersink")
    graph.link_nodes(source, graph.add("palettegen"), sink).configure()
    for index, picture in enumerate(samples):
        source.push(_frame(picture, index, fps))
    source.push(None)
    return _pulled(sink)


def _graph() -> Graph:
    graph = Graph()
    graph.threads = 1  # a child that was forked before it is collected would wait for any others for ever
    return graph


def _source(graph: Graph, size: tuple[int, int], layout: str, fps: int) -> FilterContext:
    return graph.add("buffer", f"video_size={size[0]}x{size[1]}:pix_fmt={layout}:time_base=1/{fps}:pixel_aspect=1/1")


def _pulled(sink: FilterContext) -> av.VideoFrame:
    frame = sink.pull()
    assert isinstance(frame, av.VideoFrame)
    return frame


def _frame(picture: Picture, index: int, fps: int) -> av.VideoFrame:
    frame = av.VideoFrame.from_ndarray(picture, "rgb24")
    frame.pts, frame.time_base = index, Fraction(1, fps)
    return frame
