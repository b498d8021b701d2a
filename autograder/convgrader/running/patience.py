"""How long to wait for one call, so that a function which never ends is waited for only once."""

from .run import Run

# Shares of an exercise's time limit.
_ONE_CALL = 1 / 5
_ONE_CALL_AFTER_A_STALL = 1 / 100

_LEAST_SECONDS = 0.1
_MARGIN = 10  # times the slowest call that did end


class Patience:
    """For one submission."""

    def __init__(self, cpu_seconds: float) -> None:
        self._stalled: set[str] = set()
        self._short = max(_ONE_CALL_AFTER_A_STALL, _LEAST_SECONDS / cpu_seconds)

    def has_stalled(self, run: Run) -> bool:
        """Its exercise has run out of time before, or one whose code it runs."""
        if not self._stalled:
            return False
        return not self._stalled.isdisjoint({run.exercise, *run.plan.names_used} - {*run.callees})

    def share(self, run: Run) -> float:
        return min(self._short, _ONE_CALL) if self.has_stalled(run) else _ONE_CALL

    def note_stall(self, run: Run) -> None:
        self._stalled.add(run.exercise)

    def note_call(self, share: float) -> None:
        self._short = max(self._short, _MARGIN * share)
