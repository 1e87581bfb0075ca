"""Flags that several commands share. A flag's parameter has the name of its spec key."""

from pathlib import Path
from typing import Annotated, Any

import typer


def option(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, show_default=False)


def switch(names: str, text: str) -> Any:
    return typer.Option(names, help=text, show_default=False)


Files = Annotated[
    list[Path],
    typer.Argument(
        metavar="FILE",
        help="CSV, TSV, Excel, Parquet or JSON Lines. Several must have the same columns.",
        readable=False,
    ),
]

Group = Annotated[
    list[str] | None,
    option("COL", "Compare the groups in this column; age:40 cuts a number. Repeatable."),
]
Decision = Annotated[str | None, option("COL", "The column that holds the decision.")]
Favorable = Annotated[
    list[str] | None, option("VALUE", "A decision that is good for the person. Repeatable.")
]
Unfavorable = Annotated[
    list[str] | None,
    option("VALUE", "A decision that is bad for the person; any other is left out. Repeatable."),
]
Score = Annotated[str | None, option("COL", "A numeric score, in place of a decision.")]
Cutoff = Annotated[
    float | None, option("X", "The score that passes. With none: better than the median.")
]
LowerIsBetter = Annotated[
    bool | None, switch("--lower-is-better/--higher-is-better", "Which end of the score is good.")
]
Outcome = Annotated[str | None, option("COL", "The column that holds what really happened.")]
GoodOutcome = Annotated[list[str] | None, option("VALUE", "An outcome that is good. Repeatable.")]
BadOutcome = Annotated[
    list[str] | None,
    option("VALUE", "An outcome that is bad; any other counts as unknown. Repeatable."),
]
Where = Annotated[
    list[str] | None,
    option("COL=VALUE", "Use only the rows with this value; also != < <= > >=. Repeatable."),
]
Id = Annotated[str | None, option("COL", "The column that identifies each row in the output.")]
Categorical = Annotated[
    list[str] | None, option("COL", "A feature whose numbers are codes, not amounts. Repeatable.")
]
Title = Annotated[str | None, option("TEXT", "The title of the report.")]

Sheet = Annotated[str | None, option("NAME", "The sheet to read from a workbook.")]
HeaderRow = Annotated[int | None, option("N", "The row with the column names, counting from 1.")]
Columns = Annotated[str | None, option("A,B,...", "Column names, for a file that has none.")]
Delimiter = Annotated[str | None, option("CHAR", "What separates the columns of a text file.")]
Decimal = Annotated[str | None, option("MARK", "The decimal mark: a point or a comma.")]
Encoding = Annotated[str | None, option("NAME", "The encoding of a text file, such as cp1252.")]

Join = Annotated[
    list[Path] | None, option("FILE", "Another file, such as demographics, to join. Repeatable.")
]
JoinOn = Annotated[
    list[str] | None,
    option("COL[=COL]", "The id column of both files, or of each. Once, or once for each --join."),
]
JoinSheet = Annotated[
    str | None, option("NAME", "The sheet to join; without --join, from the same workbook.")
]

SpecFile = Annotated[
    Path | None, option("FILE.toml", "Read settings from a file; flags override it.", "--spec")
]
SaveSpec = Annotated[Path | None, option("FILE.toml", "Write these settings to a file.")]
Json = Annotated[bool, switch("--json", "Print only the result, as JSON.")]
Out = Annotated[
    list[Path] | None,
    option("PATH", "Save the result; the extension picks the format. Repeatable."),
]
Seed = Annotated[int | None, option("N", "The seed of anything random.")]
