import pytest

from tests.runs.ways import GENERATIONS, WAYS


@pytest.fixture
def way(request):
    """A small run of the command, unless a test is marked with `both_ways`."""
    return WAYS[getattr(request, "param", "small")]


@pytest.fixture(scope="session")
def unbroken(tmp_path_factory):
    """The folder of a run that nothing disturbed. Tests only read it."""
    made = {}

    def folder_of(way, generations=GENERATIONS, islands=1):
        if (key := (way, generations, islands)) not in made:
            made[key] = tmp_path_factory.mktemp("unbroken") / "run"
            assert way.run(made[key], generations, islands=islands) == 0
        return made[key]

    return folder_of
