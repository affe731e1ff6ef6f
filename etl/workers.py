"""Where jobs run: in this process, in one process a core, or on a Dask cluster."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, Protocol, TypeVar

from acres_db.errors import AcresError

T = TypeVar("T")

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_CONNECT_SECONDS = 10


class Workers(Protocol):
    count: int
    remote: bool

    def start(self, job: Callable[..., T], *arguments: Any) -> Callable[[], T]:
        """Start the job, and return the function that waits for its result."""


@contextmanager
def open_workers(count: int | None = None, scheduler: str | None = None) -> Iterator[Workers]:
    if count is not None and count < 1:
        raise AcresError(f"The number of workers must be 1 or more, not {count}.")
    workers = _Cluster(scheduler) if scheduler else _Processes(count)
    try:
        yield workers
    finally:
        workers.close()


class _Processes:
    """Loky's processes, unlike the standard library's, need no `__main__` guard in the script that starts them."""

    remote = False

    def __init__(self, count: int | None) -> None:
        from loky import cpu_count

        self.count: int = count or cpu_count()
        self._pool: Any = None

    def start(self, job: Callable[..., T], *arguments: Any) -> Callable[[], T]:
        if self.count == 1:
            return partial(job, *arguments)
        if self._pool is None:
            from loky import ProcessPoolExecutor

            self._pool = ProcessPoolExecutor(self.count, initializer=_serve, initargs=(os.getpid(),), env=_ONE_THREAD)
        with _worker_deaths(BrokenExecutor):
            future = self._pool.submit(job, *arguments)
        return _worker_deaths(BrokenExecutor)(future.result)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)


class _Cluster:
    remote = True

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client, KilledWorker
        except ImportError:
            raise AcresError('--scheduler needs Dask. In the acres-db folder, run: pip install ".[dask]"') from None
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise AcresError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
        try:
            self._client.wait_for_workers(1, timeout=6 * _CONNECT_SECONDS)
        except TimeoutError:
            self.close()
            raise AcresError(f"The Dask scheduler at {address} has no workers.") from None
        self.count: int = sum(self._client.nthreads().values())
        self._deaths = KilledWorker

    def start(self, job: Callable[..., T], *arguments: Any) -> Callable[[], T]:
        # Wrapped, or Dask would search every article for references to other tasks.
        future = self._client.submit(_Call(job, arguments), pure=False)
        return _worker_deaths(self._deaths)(future.result)

    def close(self) -> None:
        self._client.close()


class _Call:
    def __init__(self, job: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        self.__name__, self._job, self._arguments = job.__name__, job, arguments

    def __call__(self) -> Any:
        return self._job(*self._arguments)


@contextmanager
def _worker_deaths(kind: type[Exception]) -> Iterator[None]:
    try:
        yield
    except kind as error:
        raise AcresError(
            "A worker process died, perhaps for lack of memory. What was stored is safe: run the same command again."
        ) from error


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""

    def follow_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
