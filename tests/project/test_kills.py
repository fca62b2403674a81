from benchmarks import kills


def test_a_kill_during_each_kind_of_work_loses_nothing(tmp_path):
    survived = kills.run(len(kills.JOBS), tmp_path)
    assert set(survived) > set(kills.JOBS)
