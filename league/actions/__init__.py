"""What an organizer can do. Each action takes the write lock, checks, writes and logs.

`by` is who did it, as the history shows them.
"""
