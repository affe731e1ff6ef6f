"""The read-only pages: a Datasette plugin that needs nothing but Datasette and a snapshot.

`acres publish` copies this package into the published folder, so it imports its own modules relatively, and nothing
from the rest of acres_db.
"""
