import gc

import pytest

from league.ledger.replay import gc_paused


def test_the_collector_resumes_after_the_outermost_pause():
    with gc_paused():
        with gc_paused():
            pass
        assert not gc.isenabled()
    assert gc.isenabled()


def test_the_collector_resumes_after_an_error():
    with pytest.raises(KeyError), gc_paused():
        raise KeyError
    assert gc.isenabled()
