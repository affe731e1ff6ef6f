"""The SQLite copy of the database that Datasette serves."""
