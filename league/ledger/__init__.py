"""Points, worked out from results: `replay` stores them, and `standings` reads them."""

from league.ledger.replay import touch, wrong_rows

__all__ = ["touch", "wrong_rows"]
