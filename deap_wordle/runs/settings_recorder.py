"""Recording a run that settings define, so that `resume` needs nothing but its folder."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from deap_wordle.errors import InputError
from deap_wordle.evolution.settings import Settings
from deap_wordle.evolution.state import State
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.runs.description import began_at_first_version, check_same_run, describe_settings
from deap_wordle.runs.folder import RunFolder, shell_path
from deap_wordle.runs.inputs import Inputs
from deap_wordle.runs.recorder import Recorder
from deap_wordle.runs.settings_file import read_settings, write_settings


class SettingsRecorder(Recorder):
    """A `Recorder` that also keeps the settings, and a copy of each file that they name."""

    def __init__(
        self, folder: RunFolder, settings: Settings, inputs: Inputs, notify: Callable[[str], None]
    ) -> None:
        super().__init__(folder.path, label=settings.label, notify=notify)
        self.folder = folder  # the caller's, which already holds the lock
        self.settings, self.inputs = settings, inputs

    def is_finished(self, toolbox: Toolbox) -> bool:
        """Whether the folder holds this very run, with nothing left to do."""
        folder, self._ngen = self.folder, self.settings.generations or 0
        try:
            progress = folder.read_progress()
        except InputError:  # it is made again from the checkpoint
            progress = None
        if progress is None:
            return False
        check_same_run(
            folder, describe_settings(self.settings, toolbox) | self.inputs.digests(), {}
        )
        if self._ngen < progress.generation:
            raise InputError(
                f"{folder.path} is at generation {progress.generation}: "
                f"--generations is the total, so it cannot be {self._ngen}"
            )
        return self._has_results(objectives=1)

    def _describe(self, fresh: State, toolbox: Toolbox) -> dict[str, Any]:
        return describe_settings(self.settings, toolbox) | self.inputs.digests()

    def _operators(self, toolbox: Toolbox) -> dict[str, Any]:
        return {}  # the settings decide them

    def _likeness(self, fresh: State, toolbox: Toolbox) -> dict[str, Any]:
        return {}

    def _claim_folder(self, toolbox: Toolbox) -> None:
        self.inputs.keep_in(self.folder)
        write_settings(self.folder.settings, self.settings, self.folder.words)

    def _how_to_resume(self) -> str:
        command = f"deap-wordle resume {shell_path(self.folder.path)}"
        if self.settings.workers:  # the folder keeps neither, since it may move to another machine
            command += f" --workers {self.settings.workers}"
        if self.settings.hosts:
            command += f" --hosts {shell_path(self.settings.hosts)}"
        return f"run: {command}"

    def _begin(self, fresh: State, toolbox: Toolbox) -> None:
        super()._begin(fresh, toolbox)
        if read_settings(self.folder.settings).get("generations") != self.settings.generations:
            write_settings(self.folder.settings, self.settings, self.folder.words)


def recorded_settings(path: Path) -> dict[str, Any]:
    """The settings in a file. In a run's own, a preset's name means what it meant to that run."""
    values, folder = read_settings(path), RunFolder(path.parent)
    if (
        path == folder.settings
        and values.get("preset") == "classic"
        and began_at_first_version(folder)
    ):
        values["preset"] = "classic-1"
    return values
