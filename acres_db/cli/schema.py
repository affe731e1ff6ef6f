from pathlib import Path

import click

from acres_db.cli.options import db_option, format_option
from acres_db.cli.output import TABLE_FORMATS, note, print_table


@click.command()
@click.argument("table", required=False)
@click.option("--tables", is_flag=True, help="List the tables and views, without their columns.")
@click.option("--macros", is_flag=True, help="List the SQL macros.")
@format_option(*TABLE_FORMATS)
@db_option
def schema(table: str | None, tables: bool, macros: bool, output_format: str, db: Path) -> None:
    """Describe the tables, views and columns, or those of one TABLE."""
    from acres_db.etl.catalog import describe_columns, describe_macros, describe_tables, empty_database
    from acres_db.etl.database import open_database
    from acres_db.etl.rows import Table

    if not db.exists():
        note(f"There is no database at {db}; this is the schema of a new one.")
    with open_database(db) if db.exists() else empty_database() as connection:
        if macros or tables:
            return print_table((describe_macros if macros else describe_tables)(connection), output_format)
        columns, relations = describe_columns(connection, table), describe_tables(connection)
    if output_format != "table":
        return print_table(columns, output_format)
    for name, kind, description in relations.rows:
        if (table or not (description or "").startswith("Internal")) and (
            rows := [row[1:] for row in columns.rows if row[0] == name]
        ):
            click.echo(f"{click.style(name, bold=True)} ({kind}): {description}\n")
            print_table(Table(columns.columns[1:], rows))
            click.echo()
