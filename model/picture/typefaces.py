"""The font for a text: navscope's own, or the system's for Chinese, Japanese and Korean."""

import functools
import re
from contextlib import suppress
from pathlib import Path

import font_source_sans_pro
from PIL import ImageFont

_ON_LINUX = ("NotoSansCJK-Regular.ttc", "NotoSansCJK-VF.ttc", "wqy-microhei.ttc")
# The letters of each script, and the fonts that Windows, macOS and Linux have for it. Japanese has Chinese letters too.
SCRIPTS = {
    "[\u1100-\u11ff\u3130-\u318f\uac00-\ud7af]": ("malgun.ttf", "AppleSDGothicNeo.ttc", *_ON_LINUX),
    "[\u3040-\u30ff]": ("YuGothM.ttc", "meiryo.ttc", "msgothic.ttc", "Hiragino Sans GB.ttc", *_ON_LINUX),
    "[\u3000-\u303f\u3400-\u9fff\uff00-\uffef]": ("msyh.ttc", "simsun.ttc", "Hiragino Sans GB.ttc", *_ON_LINUX),
}


@functools.cache
def own_file(weight: str = "Regular") -> Path:
    return Path(font_source_sans_pro.__file__).parent / "files" / f"SourceSansPro-{weight}.ttf"


@functools.lru_cache(4096)
def system_file(text: str) -> Path | None:
    """None if navscope's own font will do, or the system has no better."""
    return next((_first_found(names) for letters, names in SCRIPTS.items() if re.search(letters, text)), None)


@functools.cache
def _first_found(names: tuple[str, ...]) -> Path | None:
    for name in names:
        with suppress(OSError):
            return Path(str(ImageFont.truetype(name).path))  # Pillow looks in the system's font folders.
    return None


def font_for(text: str, size: float) -> ImageFont.FreeTypeFont:
    """The `size` is a line's height, as in Dear PyGui."""
    return _font(system_file(text), size)


@functools.cache
def _font(file: Path | None, size: float) -> ImageFont.FreeTypeFont:
    large = ImageFont.truetype(file or own_file(), 1000, layout_engine=ImageFont.Layout.BASIC)
    return large.font_variant(size=size * 1000 / sum(large.getmetrics()))
