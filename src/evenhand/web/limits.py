"""How much one request may bring or ask for."""

BODY_BYTES = 10_000_000
UPLOAD_BYTES = 100_000_000
OPEN_BODY_BYTES = 10_000
"""For the sign-in form, which anyone can post."""
BATCH = 5_000
PAGE, LARGEST_PAGE = 50, 500
FIELDS = 1_000
LARGEST_NUMBER = 2**31 - 1
WORK_SECONDS = 1_800
"""For one step of work on an upload."""
ANSWER_BYTES = 100_000_000
"""What one such step may leave for the service to load and show."""
UPLOADS_AT_ONCE = 4
