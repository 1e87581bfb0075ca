"""The one place that decides how a user's bytes become text."""

from typing import BinaryIO

_BLOCK_BYTES = 2**18
# What Excel, Word and Notepad write. Among more code pages, one accented word is a coin toss.
_USUAL = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def encoding_of(stream: BinaryIO) -> str:
    """The encoding of the first part that is more than plain ASCII, however far down it is."""
    while block := stream.read(_BLOCK_BYTES):
        if not block.isascii() or b"\0" in block:
            import chardet

            # The block can end in the middle of its one accented letter.
            block += stream.read(_BLOCK_BYTES)
            found = chardet.detect(
                block, max_bytes=len(block), include_encodings=_USUAL, compat_names=False
            )
            return found["encoding"] or "utf-8"
    return "utf-8"
