"""Recording a run that settings define, so that `resume` needs nothing but its folder."""

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

from deap_wordle.errors import InputError
from deap_wordle.evolution.curriculum import Schedule
from deap_wordle.evolution.state import State
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.runs.folder import RunFolder
from deap_wordle.runs.identity import check_same_run, describe_settings
from deap_wordle.runs.recorder import Recorder
from deap_wordle.runs.settings import Settings
from deap_wordle.runs.settings_file import read_settings, write_settings


class SettingsRecorder(Recorder):
    """A `Recorder` that also keeps the settings, and the words in the order they were read."""

    def __init__(
        self, folder: RunFolder, settings: Settings, words: list[str], notify: Callable[[str], None]
    ) -> None:
        super().__init__(folder.path, notify=notify)
        self.folder = folder  # the caller's, which already holds the lock
        self.settings, self._words = settings, words

    def is_finished(self, toolbox: Toolbox) -> bool:
        """Whether the folder holds this very run, with nothing left to do."""
        progress, total = self.folder.read_progress(), self.settings.generations
        if progress is None:
            return False
        check_same_run(self.folder, describe_settings(self.settings, toolbox))
        if total < progress.generation:
            raise InputError(
                f"{self.folder.path} is at generation {progress.generation}: "
                f"--generations is the total, so it cannot be {total}"
            )
        return progress.finished and progress.generation == total and self.folder.champion.exists()

    def _describe(self, fresh: State, toolbox: Toolbox, schedule: Schedule) -> dict[str, Any]:
        return describe_settings(self.settings, toolbox)

    def _claim_folder(self, toolbox: Toolbox) -> None:
        self.folder.write_words(self._words)
        write_settings(self.folder.settings, self.settings, self.folder.words)

    def _how_to_resume(self) -> str:
        command = f"deap-wordle resume {shell_path(self.folder.path)}"
        if self.settings.workers:  # the folder keeps neither, since it may move to another machine
            command += f" --workers {self.settings.workers}"
        if self.settings.hosts:
            command += f" --hosts {shell_path(self.settings.hosts)}"
        return f"run: {command}"

    def _begin(self, fresh: State, toolbox: Toolbox, schedule: Schedule) -> None:
        super()._begin(fresh, toolbox, schedule)
        if read_settings(self.folder.settings).get("generations") != self.settings.generations:
            write_settings(self.folder.settings, self.settings, self.folder.words)


def shell_path(path: Path) -> str:
    """A path as a command must have it, to stay one argument and never become an option."""
    return shlex.quote(f"./{path}" if str(path).startswith("-") else str(path))
