"""The keys with which programs write."""
