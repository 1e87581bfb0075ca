"""Why a row that was read is not one of the people, in the words that a report shows."""

OUTSIDE_WHERE = "outside the where filter"
NO_DATE = "date is blank"
TOO_EARLY = "before the first date"
TOO_LATE = "after the last date"
REPEAT = "repeat of the same person"
UNDECIDED = "withdrew or still in process"

# The user asked for these, so they are no sign of a fault in the data.
DELIBERATE = frozenset({OUTSIDE_WHERE, TOO_EARLY, TOO_LATE, REPEAT, UNDECIDED})
