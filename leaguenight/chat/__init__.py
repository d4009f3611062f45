"""Posting to the club's chat. docs/chat.md says what goes out, and when."""
