"""Writing a file so that a failure loses nothing: write beside it, then replace it."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from handquery.errors import CardError
from handquery.formats.files import FilePath, as_path


def write_text(path: FilePath, text: str) -> None:
    data, target = text.encode("utf-8", "backslashreplace"), as_path(path)
    try:
        if _can_be_replaced(target):
            _replace(Path(os.path.realpath(target)), data)
        else:
            target.write_bytes(data)
    except OSError as error:
        raise CardError(f"Cannot write {path}: {error.strerror}. Free some space, or choose another path.") from None


def _can_be_replaced(path: Path) -> bool:
    """Not a device or a pipe, nor a file that is read-only or whose folder is."""
    if path.parent in (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd")):
        return False  # /dev/stdout may lead to a file, but one that is held open
    if not path.exists():
        return True
    return path.is_file() and os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)


def _replace(path: Path, data: bytes) -> None:
    beside = path.with_name(f".{path.name[:40]}.{os.urandom(4).hex()}.tmp")
    try:
        with beside.open("xb") as file:
            if path.exists():
                _copy_permissions(path, beside)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists() and path.stat().st_nlink > 1:
            _overwrite(path, data)  # a new file would part it from its other names
        else:
            beside.replace(path)
    finally:
        beside.unlink(missing_ok=True)


def _copy_permissions(source: Path, copy: Path) -> None:
    status = source.stat()
    with suppress(OSError, AttributeError):  # only root may give a file away, and Windows has no owners to set
        os.chown(copy, status.st_uid, status.st_gid)
    with suppress(OSError):  # some file systems have no permissions
        shutil.copymode(source, copy)


def _overwrite(path: Path, data: bytes) -> None:
    """In place. The part that needs new space goes first, so that a full disk leaves the old text whole."""
    size = path.stat().st_size
    try:
        with path.open("ab") as file:
            file.write(data[size:])
    except OSError:
        os.truncate(path, size)
        raise
    with path.open("r+b") as file:
        file.write(data[:size])
        file.truncate(len(data))
