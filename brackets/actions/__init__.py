"""Making and running brackets. Each action takes the write lock, checks, writes and logs."""
