"""A night in rounds, on pages, phones, the TV and the API."""
