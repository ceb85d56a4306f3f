"""Recording a run that settings define, so that `resume` needs nothing but its folder."""

from collections.abc import Callable

from deap_wordle.errors import InputError
from deap_wordle.evolution.settings import Settings
from deap_wordle.evolution.state import State
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.runs.description import Description, describe_toolbox, digest_of_words
from deap_wordle.runs.fingerprints import model_digest
from deap_wordle.runs.folder import RunFolder, shell_path
from deap_wordle.runs.inputs import Inputs
from deap_wordle.runs.recorder import Recorder
from deap_wordle.runs.settings_file import read_settings, write_settings


def describe_settings(full: Settings, inputs: Inputs, toolbox: Toolbox) -> Description:
    """A run of `train`. Its settings decide its code and its founders."""
    settings = describe_toolbox(toolbox) | {"weights": (1.0,)} | full.essential()
    if inputs.order:
        settings["order_sha256"] = digest_of_words(inputs.order)
    if inputs.from_model is not None:
        settings["from_model_sha256"] = model_digest(inputs.from_model)
    settings.pop("label", None)
    del settings["generations"]
    return Description(
        settings=settings, preset=full.preset, words=inputs.words, generations=full.generations
    )


class SettingsRecorder(Recorder):
    """A `Recorder` that also keeps the settings, and a copy of each file that they name."""

    def __init__(
        self, folder: RunFolder, full: Settings, inputs: Inputs, notify: Callable[[str], None]
    ) -> None:
        super().__init__(folder.path, label=full.label, notify=notify, test_every=full.test_every)
        self.folder = folder  # the caller's, which already holds the lock
        self.settings, self.inputs = full, inputs

    def is_finished(self, toolbox: Toolbox) -> bool:
        """Whether the folder holds this very run, with nothing left to do."""
        folder, self._ngen = self.folder, self.settings.generations or 0
        if not folder.about.exists():
            return False
        now = describe_settings(self.settings, self.inputs, toolbox)
        Description.read(folder).check_resumes_as(now, folder)
        if (progress := folder.read_whole_progress()) and self._ngen < progress.generation:
            raise InputError(
                f"{folder.path} is at generation {progress.generation}: "
                f"--generations is the total, so it cannot be {self._ngen}"
            )
        return self._has_results(objectives=1)

    def _describe(self, fresh: State, toolbox: Toolbox) -> Description:
        return describe_settings(self.settings, self.inputs, toolbox)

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
