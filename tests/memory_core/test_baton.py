import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from memory_core.baton import Baton

FOR_EVER = 120


def test_threads_hold_it_one_at_a_time():
    baton, inside, company = Baton(FOR_EVER), set(), []

    def work(name):
        with baton.held():
            inside.add(name)
            threading.Event().wait(0.001)
            company.append(len(inside))
            inside.remove(name)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(40)))
    assert company == [1] * 40


def take_and_leave(baton):
    with baton.held():
        return True


def test_another_runs_while_it_is_set_aside_and_waits_once_it_is_taken_up_again():
    baton = Baton(FOR_EVER)
    with ThreadPoolExecutor(1) as pool:
        with baton.held():
            with baton.set_aside():
                assert pool.submit(take_and_leave, baton).result(FOR_EVER / 2)
            later = pool.submit(take_and_leave, baton)
            with pytest.raises(TimeoutError):
                later.result(0.05)
        assert later.result(FOR_EVER / 2)


def test_a_holder_that_is_stuck_stops_nobody_for_long():
    baton = Baton(0.01)
    with baton.held(), ThreadPoolExecutor(1) as pool:
        assert pool.submit(take_and_leave, baton).result(FOR_EVER)


def test_a_thread_without_it_cannot_give_it_away():
    baton = Baton(FOR_EVER)

    def meddle():
        with baton.set_aside():
            return take_and_leave(baton)

    with ThreadPoolExecutor(1) as pool, baton.held():
        meddling = pool.submit(meddle)
        with pytest.raises(TimeoutError):
            meddling.result(0.05)
    assert meddling.result()


def test_a_failure_passes_it_on():
    baton = Baton(FOR_EVER)
    with pytest.raises(ZeroDivisionError), baton.held(), baton.set_aside():
        raise ZeroDivisionError
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(take_and_leave, baton).result(FOR_EVER / 2)
