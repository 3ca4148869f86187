FILE_BYTES = 100 * 2**20
COMMENT_CHARACTERS = 100_000
COLUMNS = 1_000

FILE_TOO_LARGE = f"The file is over the limit of {FILE_BYTES >> 20} MB. Split it."
