import threading

from leaguenight.server import jobs


def test_a_job_goes_on_after_failing_and_each_failure_is_logged_once(monkeypatch, caplog):
    stop = threading.Event()
    outcomes = [ValueError("one"), ValueError("one"), None, ValueError("one")]

    def do(job):
        outcome = outcomes.pop(0)
        if not outcomes:
            stop.set()
        if outcome:
            raise outcome

    monkeypatch.setattr(jobs.Job, "do", do)
    monkeypatch.setattr(jobs, "close_old_connections", lambda: None)
    jobs.repeat(jobs.Job("sweep", seconds=0), stop)

    assert outcomes == []
    assert caplog.messages == ["sweep failed.", "sweep failed."]
