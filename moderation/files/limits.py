FILE_BYTES = 2**30
COMMENT_CHARACTERS = 100_000
COLUMNS = 1_000
# One row or one line of JSON. It bounds how far a quote that is never closed is followed.
ROW_CHARACTERS = 10_000_000
# An item of a JSON array, which may hold a whole thread of replies.
RECORD_CHARACTERS = 50_000_000
NESTING = 200
SHEET_ROWS = 1_048_576
# A workbook of more than this size may unpack to this many times its own.
SMALL_WORKBOOK_BYTES, UNPACKING_RATIO = 50 * 2**20, 100
# An id or a name. Indexes cannot hold much longer values.
NAME_CHARACTERS = 255

FILE_TOO_LARGE = f"The file is over the limit of {FILE_BYTES >> 30} GB, packed or not. Split it."
