"""The backups that a server keeps, and restoring in the browser. `archive` is the format."""
