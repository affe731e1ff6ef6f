"""`acres serve`: the site on this computer, where results can be corrected and questions asked."""

import copy
import errno
import os
import socket
import sqlite3
import sys
import webbrowser

import uvicorn
from datasette.app import Datasette
from datasette.database import Database
from datasette.plugins import pm

from acres_db.errors import AcresError
from acres_db.location import DatabasePath, database_path
from acres_db.site import editing
from acres_db.site.guard import App, guarded
from acres_db.site.live import LiveSnapshot
from acres_db.site.metadata import SETTINGS, STATIC, TEMPLATES, site_metadata
from acres_db.site.pages import plugin
from acres_db.site.pages.snapshot import read_only

HOST = "127.0.0.1"
DEFAULT_PORT = 8001


class _Snapshot(Database):
    def connect(self, write: bool = False) -> sqlite3.Connection:
        """Datasette's own cannot open a path that holds # or ?."""
        return read_only(self.path)


def serve(db: DatabasePath = None, port: int = DEFAULT_PORT, open_browser: bool = False) -> None:
    """Serve until Ctrl-C. Port 0 takes any free port."""
    snapshot = LiveSnapshot(database_path(db))
    with _listen(port) as listener:
        if not snapshot.is_current and snapshot.database.exists():
            print("Preparing the site…", file=sys.stderr, flush=True)
        snapshot.prepare()
        app = local_site(snapshot)
        address = f"http://{HOST}:{listener.getsockname()[1]}/"
        print(f"The site is at {address} (Ctrl-C stops it)", file=sys.stderr, flush=True)
        if open_browser:
            webbrowser.open(address)
        options = uvicorn.Config(app, log_level="warning", proxy_headers=False, timeout_graceful_shutdown=3)
        with snapshot.following():
            try:
                uvicorn.Server(options).run(sockets=[listener])
            except KeyboardInterrupt:
                return


def local_site(snapshot: LiveSnapshot) -> App:
    for module in (plugin, editing):
        if not pm.is_registered(module):
            pm.register(module)
    datasette = Datasette(
        metadata=copy.deepcopy(site_metadata()),
        settings=SETTINGS | {"default_cache_ttl": 0},
        template_dir=str(TEMPLATES),
        static_mounts=[("static", str(STATIC))],
    )
    datasette.remove_database("_memory")
    datasette.add_database(_Snapshot(datasette, str(snapshot.path)))
    editing.enable_editing(datasette, snapshot)
    return guarded(datasette.app())


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({os.strerror(error.errno or 0)})"
        raise AcresError(f"Port {port} {cause}. Choose another with --port.") from None
    # asyncio does this only for sockets that it makes; without it each reply waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
