"""The keys with which programs write, and the answers that are kept for their retries."""
