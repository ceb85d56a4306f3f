from threadpoolctl import threadpool_info, threadpool_limits

from deap_wordle.policy.play import one_thread


def most_threads():
    return max(pool["num_threads"] for pool in threadpool_info() if "numpy" in pool["filepath"])


def test_the_last_to_leave_lifts_the_limit():
    with threadpool_limits(2):
        with one_thread():
            with one_thread():
                assert most_threads() == 1
            assert most_threads() == 1
        assert most_threads() == 2
