"""Points, worked out from results: `replay` stores them, and `standings` reads them."""

from league.ledger.replay import differences, touch

__all__ = ["differences", "touch"]
