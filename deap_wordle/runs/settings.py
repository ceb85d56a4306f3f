"""The names of settings, for a study's arms."""

from deap_wordle.evolution.settings import SETTINGS
from deap_wordle.evolution.settings import Settings as Settings

KINDS = {name: setting.kind for name, setting in SETTINGS.items()}
ALIASES = {setting.alias: name for name, setting in SETTINGS.items() if setting.alias}
