"""What we refuse to read. Each is far above what a league brings."""

MAX_BYTES = 50_000_000
MAX_ROWS = 1_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 10_000_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_WORKBOOK_MEMORY = 450_000_000
MAX_WORKBOOK_SECONDS = 60

TOO_LARGE = f"The file is larger than the limit of {MAX_BYTES // 10**6} MB."
TOO_MANY_ROWS = f"The file has more than the limit of {MAX_ROWS:,} rows."
TOO_MANY_COLUMNS = f"The file has more than the limit of {MAX_COLUMNS:,} columns."
TOO_MANY_CELLS = f"The file has more than the limit of {MAX_CELLS:,} cells."
