"""Unpacking compressed data, with a limit."""

import zlib

from ..declare.errors import InputError, unknown

_COMPRESSIONS = ("gzip", "zlib", "zstd")


def unpacked(packed: bytes, compression: str, most: int) -> bytes:
    """The data decompressed, but no more than `most` bytes of it, whatever size it declares."""
    if compression not in _COMPRESSIONS:
        raise InputError(unknown("compression", compression, _COMPRESSIONS))
    damaged = InputError(f"its {compression} data is damaged or cut off")
    if compression == "zstd":
        import zstandard

        try:
            return zstandard.ZstdDecompressor().stream_reader(packed, read_across_frames=True).read(most)
        except zstandard.ZstdError:
            raise damaged from None
    unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32)  # This accepts a zlib or a gzip header.
    try:
        raw = unpacker.decompress(packed, most)
    except zlib.error:
        raise damaged from None
    if len(raw) < most and not unpacker.eof:
        raise damaged
    return raw
