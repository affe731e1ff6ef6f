import sys
import textwrap
from pathlib import Path

import click

from acres_db.cli.options import db_option, format_option
from acres_db.cli.output import TABLE_FORMATS, note, print_table

_ROWS_ON_A_TERMINAL = 50


@click.command()
@click.argument("sql_or_name", required=False)
@click.option("-p", "--param", "parameters", type=(str, str), multiple=True, metavar="NAME VALUE", help="A parameter.")
@click.option("--list", "list_queries", is_flag=True, help="Describe the named queries and their parameters.")
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    metavar="N",
    help=f"Print the first N rows; 0 for all.  [default: {_ROWS_ON_A_TERMINAL} in a table on a terminal, else all]",
)
@format_option(*TABLE_FORMATS)
@db_option
def query(
    sql_or_name: str | None,
    parameters: tuple[tuple[str, str], ...],
    list_queries: bool,
    limit: int | None,
    output_format: str,
    db: Path,
) -> None:
    """Run a named query, or your own read-only SQL.

    In SQL, write a parameter as :name. Give - to read the SQL from standard input.

    \b
      acres query rank_by_nnt -p condition "heart failure" -p outcome death
      acres query "SELECT pmid, title FROM articles WHERE year > :year" -p year 2015
    """
    from acres_db.etl.querying import run_query

    if list_queries:
        return _print_queries(output_format)
    if sql_or_name is None:
        raise click.UsageError("Give SQL or the name of a query. `acres query --list` shows the names.")
    if len(dict(parameters)) < len(parameters):
        raise click.UsageError("Give each parameter once.")
    on_screen = output_format == "table" and sys.stdout.isatty()
    if limit is None and on_screen:
        limit = _ROWS_ON_A_TERMINAL
    result = run_query(db, sys.stdin.read() if sql_or_name == "-" else sql_or_name, dict(parameters), limit)
    table, total = result.table, result.total
    brief = result.named.brief if result.named and on_screen else ()
    # A warning column joins the brief ones as soon as any row needs it.
    flags = [name for name in ("subgroup", "retracted") if brief and any(row.get(name) for row in table.dicts())]
    print_table(table.select([*brief, *flags]) if brief else table, output_format)
    if len(table.rows) < total:
        note(f"These are the first {len(table.rows):,} of {total:,} rows; --limit 0 prints them all.")
    elif not total:
        note("No rows.")
    if brief and total:
        note("--format csv or json gives every column; `acres show PMID` gives the sentence behind each number.")
    if result.left_out:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in result.left_out.items())
        hidden = sum(result.left_out.values())
        note(f"{hidden:,} row{'s' * (hidden > 1)} left out: {reasons}. `acres query --list` says how to let them in.")


def _print_queries(output_format: str) -> None:
    from acres_db.etl.api import queries_table
    from acres_db.queries.named import named_queries

    if output_format != "table":
        return print_table(queries_table(), output_format)
    for named in named_queries().values():
        click.echo(f"{click.style(named.name, bold=True)}: {named.title}")
        click.echo(textwrap.fill(named.description, 100, initial_indent="  ", subsequent_indent="  "))
        for parameter in named.parameters:
            usage = f"-p {parameter.name} {'true' if parameter.kind == 'switch' else parameter.kind.upper()}"
            remark = " Required." if parameter.required else f" Default {parameter.default}." * bool(parameter.default)
            click.echo(f"    {usage:32}{parameter.help}{remark}")
        click.echo()
