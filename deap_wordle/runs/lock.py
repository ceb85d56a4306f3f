"""One writer for a folder, even if someone deletes the folder or its lock file."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, SoftFileLock, Timeout

from deap_wordle.atomic import guarded
from deap_wordle.errors import InputError, is_users_fault, path_message


class LockLostError(InputError):
    """The folder is no longer the one that this process locked."""


class FolderLock:
    """A lock that other processes respect, and that this one checks before each write."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._file = folder, folder / ".lock"
        self._held: tuple[os.stat_result, os.stat_result] | None = None

    @contextmanager
    def held(self) -> Iterator[None]:
        """Make the folder if need be, and lock it. Its holder may enter again."""
        if self._held:
            self.check()
            yield
            return
        with ExitStack() as stack:
            self._acquire(stack)
            try:
                with guarded(self._folder, self.check):
                    yield
            finally:
                self._held = None

    def _acquire(self, stack: ExitStack) -> None:
        folder, has_flock = self._folder, True
        try:
            folder.mkdir(parents=True, exist_ok=True)
            has_flock = stack.enter_context(_directory_locked(folder))
            stack.enter_context((FileLock if has_flock else SoftFileLock)(self._file, timeout=0))
            self._held = folder.stat(), self._file.stat()
        except (Timeout, BlockingIOError):
            message = f"{folder}: another process is running in this folder"
            if not has_flock:  # the lock is then a marker file, which outlives a killed process
                message += f", or was killed there; if it has ended, delete {self._file}"
            raise InputError(message) from None
        except FileExistsError:
            raise InputError(f"{folder}: is a file, not a folder") from None
        except OSError as error:
            if is_users_fault(error):
                raise InputError(path_message(error, folder)) from error
            raise

    def check(self) -> None:
        """Raise an error if the folder has gone or is another, or a rival has a new lock file."""
        if self._held is None:
            return
        folder, file = self._held
        if not self._folder.is_dir() or not os.path.samestat(folder, self._folder.stat()):
            raise LockLostError(
                f"{self._folder} was deleted or moved while the run went on, so the run has "
                "stopped; if it was moved, resume it there"
            )
        with suppress(FileNotFoundError):
            if not os.path.samestat(file, self._file.stat()):
                raise LockLostError(
                    f"{self._file} was replaced, so this process has stopped and left the folder "
                    "to whichever did that"
                )


@contextmanager
def _directory_locked(folder: Path) -> Iterator[bool]:
    """A second lock, with no file to delete. Gives whether the file system has `flock` at all.

    NFS may refuse to lock a folder, and Windows has no need to.
    """
    if sys.platform == "win32":
        yield True
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)  # while it is open, no new folder gets its inode
    has_flock = True
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise
        except OSError as error:
            has_flock = error.errno != errno.ENOSYS
        yield has_flock
    finally:
        with suppress(OSError):  # closing is not enough, if a forked worker has a copy
            fcntl.flock(descriptor, fcntl.LOCK_UN)
        os.close(descriptor)
