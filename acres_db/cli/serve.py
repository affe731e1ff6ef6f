from pathlib import Path

import click

from acres_db.cli.options import db_option


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8001, show_default=True, help="Port on 127.0.0.1.")
@click.option("--open", "open_browser", is_flag=True, help="Open the site in your browser.")
@db_option
def serve(port: int, open_browser: bool, db: Path) -> None:
    """Browse, check and correct the database in a browser, on this computer only.

    The site follows the database as it changes, and other commands can run meanwhile.
    """
    from acres_db.site import server

    server.serve(db, port, open_browser)
