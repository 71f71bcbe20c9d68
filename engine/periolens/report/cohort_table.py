"""A cohort's table as HTML, for the page and for the report."""

from html import escape
from importlib.resources import files
from itertools import zip_longest

from periolens.cohort.layout import Row, Table

TABLE_CSS = files(__package__).joinpath("cohort_table.css").read_text("utf-8")


def table_html(table: Table) -> str:
    """The paper's figures stand in italics under ours, and each such row names their cohort."""
    titles = [table.corner, *table.columns, *["p"] * table.has_tests]
    head = "".join(map(_column_title, titles))
    body = "".join(_row(row, table) for row in table.rows)
    return (
        f'<div class="cohort-table" style="max-width: {16 + 9 * len(titles)}em">'
        f"<table><caption>{escape(table.title)}<span>{escape(table.lead)}</span></caption>"
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
        f"<p>{escape(' '.join(table.footnotes))}</p></div>"
    )


def _column_title(title: str) -> str:
    if title.startswith(("PPC-", "TPC-")):
        return f'<th scope="col" class="class">{escape(title).replace(" ", " <br>", 1)}</th>'
    return f'<th scope="col">{escape(title)}</th>'


def _row(row: Row, table: Table) -> str:
    level = ' class="level"' * row.label.startswith(" ")
    whose = f"paper: {table.paper}" if row.paper else ""
    cells = zip_longest(row.cells or [""] * len(table.columns), row.paper, fillvalue="")
    return (
        f'<tr><th scope="row"{level}>{_over(row.label.strip(), whose)}</th>'
        + "".join(f"<td>{_over(ours, theirs)}</td>" for ours, theirs in cells)
        + f"<td>{escape(row.p_value)}</td>" * table.has_tests
        + "</tr>"
    )


def _over(ours: str, theirs: str) -> str:
    return escape(ours) + f"<i>{escape(theirs)}</i>" * bool(theirs)
