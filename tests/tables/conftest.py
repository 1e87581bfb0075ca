import pytest

from evenhand.settings.spec import Spec
from evenhand.tables.opening import open_table
from evenhand.tables.table import Text


def _cells(counts):
    keys = zip(*([key.levels[code] for code in key.codes] for key in counts.keys), strict=True)
    return {
        levels[0] if len(levels) == 1 else levels: int(people)
        for levels, people in zip(keys, counts.people, strict=True)
    }


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a file, with line ends as given."""

    def write(content, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


class Tally(dict):
    """People by level, or by tuple of levels, with what the table said about reading them."""


@pytest.fixture(scope="session")
def tally():
    def tally(data, *keys, weight=None, hinted=True, **settings):
        keys = [Text(key) if isinstance(key, str) else key for key in keys]
        expected = [key.column for key in keys] if hinted else []
        with open_table(data, Spec(**settings), expected=expected) as table:
            counts = table.count(keys, weight=weight)
            result = Tally(_cells(counts))
            result.skipped, result.columns = counts.skipped, table.columns
            result.notes = " ".join(table.notes)
        return result

    return tally
