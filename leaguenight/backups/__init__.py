"""The backups that a server keeps, and restoring in the browser. `backup.py` is the format."""
