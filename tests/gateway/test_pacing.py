from types import SimpleNamespace

import pytest

from gateway import pacing


class Machine:
    """Clocks that move only when told to. Other threads use `load` of a core until `calm_at`."""

    def __init__(self, load, calm_at=float("inf")):
        self.load, self.calm_at = load, calm_at
        self.wall = self.own = 0.0

    def monotonic(self):
        return self.wall

    def thread_time(self):
        return self.own

    def process_time(self):
        return self.own + self.load * min(self.wall, self.calm_at)

    def sleep(self, seconds):
        self.wall += seconds

    def work(self, seconds):
        self.own += seconds
        self.wall += seconds


def rest_after_a_second_of_work(monkeypatch, machine, is_crowded):
    monkeypatch.setattr(pacing, "time", machine)
    pace = pacing.Pace(lambda: is_crowded)
    pace.give_way()
    machine.work(1)
    pace.give_way()
    return machine.wall - 1


def test_maintenance_keeps_its_share_however_long_the_rush(monkeypatch):
    assert rest_after_a_second_of_work(monkeypatch, Machine(load=0.9), is_crowded=True) == pytest.approx(19)


def test_maintenance_resumes_when_the_rush_is_over(monkeypatch):
    assert 2 <= rest_after_a_second_of_work(monkeypatch, Machine(load=0.9, calm_at=3), is_crowded=True) < 2.3


@pytest.mark.parametrize(("load", "is_crowded"), [(0.1, True), (0.9, False)])
def test_neither_idle_chats_nor_an_import_hold_maintenance_up(monkeypatch, load, is_crowded):
    assert rest_after_a_second_of_work(monkeypatch, Machine(load), is_crowded) == 0


@pytest.mark.parametrize(("busy_naps", "waited"), [(0, 0), (10, 0.2), (1000, pacing.GIVE_WAY_SECONDS)])
async def test_learning_lets_chats_go_first_but_not_for_ever(monkeypatch, busy_naps, waited):
    machine, work = Machine(load=0), iter([0.02] * busy_naps)

    async def nap(seconds):
        machine.work(next(work, 0))
        machine.sleep(seconds / 100)

    monkeypatch.setattr(pacing, "time", machine)
    monkeypatch.setattr(pacing, "asyncio", SimpleNamespace(sleep=nap))
    await pacing.let_chats_go_first()
    assert machine.wall == pytest.approx(waited, abs=0.021)
