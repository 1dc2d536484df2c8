"""Frames for video recorders."""

import io
import sys

import numpy as np
import pytest

from colorcore.render.palette import PAINTS
from colorcore.render.raster import SHAPE, rgb_array
from tests.games import dismantling, played


@pytest.fixture
def libraries():
    pytest.importorskip("resvg_py")
    pytest.importorskip("PIL")


@pytest.mark.usefixtures("libraries")
def test_frames_have_one_shape_and_the_colours_of_the_field():
    for position in (played(20).view(0), played(99, 4)):
        frame = rgb_array(position)
        assert (frame.shape, frame.dtype, frame.flags.writeable) == (SHAPE, np.uint8, True)
        field = frame[64:560, :640]
        for paint in PAINTS.values():
            is_painted = (field == list(bytes.fromhex(paint.fill[1:]))).all(axis=2)
            assert (is_painted.sum() > 1000) == (not position.is_over)


@pytest.mark.usefixtures("libraries")
def test_scores_are_drawn_without_the_fonts_of_the_system():
    assert (rgb_array(dismantling(scores=[3, 5])) != rgb_array(dismantling(scores=[3, 6]))).any()


def test_a_missing_library_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "resvg_py", None)
    with pytest.raises(ModuleNotFoundError, match="'pettingzoo' extra"):
        rgb_array(played(0), "pettingzoo")
    with pytest.raises(ModuleNotFoundError, match="'png' extra"):
        played(0).to_png()


@pytest.mark.usefixtures("libraries")
def test_a_png_is_the_same_picture_and_has_the_names():
    from PIL import Image

    view = played(20).view(1)
    assert (np.array(Image.open(io.BytesIO(view.to_png())).convert("RGB")) == rgb_array(view)).all()
    names = (["Ann", "Bo"], ["Ann", "Cy"], ["Ann", '<image href="x"/>&\0\ud800雪'])
    assert len({view.to_png(names=pair) for pair in names}) == 3
