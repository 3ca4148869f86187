"""From a file's bytes to a table: unpack it, and tell its format and encoding by its content."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice
from tempfile import TemporaryFile
from typing import IO

import chardet

from moderation.files import limits
from moderation.files.delimited import read_delimited
from moderation.files.json_records import is_json, read_json
from moderation.files.table import Table, UnreadableFile

ENCODINGS = [
    "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1250", "cp1251", "cp1252",
    "cp1253", "cp1254", "cp1255", "cp1256", "cp932", "cp949", "gb18030", "big5hkscs", "mac-roman",
]  # fmt: skip
# On equal terms, these would win some Western files.
HANDICAPS = {"cp1250": 0.5, "mac-roman": 0.99}
BLOCK_BYTES = 2**16
SAMPLED_LINES = 200
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel workbook",
    b"%PDF-": "a PDF",
    b"<?xml": "XML",
    b"BZh9": "compressed with bzip2",
    b"\xfd7zXZ": "compressed with xz",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard",
}


@contextmanager
def open_table(stream: IO[bytes], text_column: str) -> Iterator[Table]:
    with ExitStack() as stack:
        if not stream.seekable():
            stream = stack.enter_context(_copied(stream))
        if stream.seek(0, io.SEEK_END) > limits.FILE_BYTES:
            raise UnreadableFile(limits.FILE_TOO_LARGE)
        if _head(stream).startswith(b"\x1f\x8b"):
            try:
                stream = stack.enter_context(_copied(gzip.GzipFile(fileobj=stream, mode="rb")))
            except (EOFError, gzip.BadGzipFile, zlib.error) as error:
                raise UnreadableFile(f"The gzip file is damaged or cut short: {error}") from error
        yield _table(stream, text_column)


def _table(stream: IO[bytes], text_column: str) -> Table:
    head = _head(stream)
    if head.startswith(b"PK\x03\x04"):
        # openpyxl brings numpy with it, which the web process should not carry.
        from moderation.files.workbook import read_workbook

        return read_workbook(stream, text_column)
    for start, name in _OTHER_FORMATS.items():
        if head.startswith(start):
            raise UnreadableFile(f"The file is {name}. Save it as CSV, XLSX or JSON.")

    if (encoding := _encoding(_sample(stream))) is None:
        raise UnreadableFile("The file is binary, or in an unknown encoding. Save it in UTF-8.")
    stream.seek(0)
    # A byte that cannot be read becomes a surrogate, and so one row's problem.
    errors = "surrogatepass" if "16" in encoding else "surrogateescape"
    text = io.TextIOWrapper(stream, encoding, errors, newline="")
    try:
        if is_json(head.decode(encoding, "ignore")):
            return read_json(text)
        return read_delimited(text, text_column)
    except UnicodeError as error:
        raise UnreadableFile("The file is cut short in the middle of a character.") from error


def _encoding(sample: bytes) -> str | None:
    guesses = chardet.detect_all(
        sample,
        ignore_threshold=True,
        max_bytes=2**24,
        compat_names=False,
        include_encodings=ENCODINGS,
        no_match_encoding=None,
    )
    best = max(guesses, key=lambda g: g["confidence"] * HANDICAPS.get(g["encoding"] or "", 1))
    return best["encoding"]


def _sample(stream: IO[bytes]) -> bytes:
    """The lines that tell encodings apart, wherever in a large file they are."""
    head = _head(stream)
    if b"\0" in head or head.startswith(b"\xef\xbb\xbf"):
        return head
    lines = iter(partial(stream.readline, BLOCK_BYTES), b"")
    telling = list(islice((line for line in lines if not line.isascii()), SAMPLED_LINES))
    whole = [line for line in telling if line.decode(errors="ignore").encode() == line]
    # A few damaged lines must not make the rest of a UTF-8 file come out garbled.
    return b"".join(whole if 2 * len(whole) >= len(telling) and whole else telling) or head


def _head(stream: IO[bytes]) -> bytes:
    stream.seek(0)
    head = stream.read(BLOCK_BYTES)
    stream.seek(0)
    return head


@contextmanager
def _copied(stream: IO[bytes] | gzip.GzipFile) -> Iterator[IO[bytes]]:
    with TemporaryFile() as copy:
        while block := stream.read(BLOCK_BYTES):
            copy.write(block)
            if copy.tell() > limits.FILE_BYTES:
                raise UnreadableFile(limits.FILE_TOO_LARGE)
        yield copy
