import deap_wordle.pages
import deap_wordle.studies.page
import deap_wordle.studies.study

from .joining import join_runs as join_runs
from .loading import Run as Run
from .loading import load_run as load_run
from .loading import logbook_frame as logbook_frame
from .player import export_player as export_player
from .plots import plot_childless as plot_childless
from .plots import plot_diversity as plot_diversity
from .plots import plot_exposure as plot_exposure
from .plots import plot_fitness as plot_fitness
from .plots import plot_genes as plot_genes
from .plots import plot_grid as plot_grid
from .plots import plot_guesses as plot_guesses
from .plots import plot_habits as plot_habits
from .plots import plot_learning as plot_learning
from .plots import plot_lineages as plot_lineages
from .plots import plot_tail_lengths as plot_tail_lengths
from .plots import plot_win_rate as plot_win_rate
from .statistics import ancestry as ancestry
from .statistics import export_phylogeny as export_phylogeny
from .statistics import habit_onsets as habit_onsets
from .statistics import line_of_descent as line_of_descent
from .statistics import lineage_shares as lineage_shares
from .statistics import offspring_counts as offspring_counts
from .statistics import operator_success as operator_success
from .statistics import shard_effects as shard_effects

write_report = deap_wordle.pages.write_report
plot_curves = deap_wordle.studies.page.plot_curves
plot_seeds = deap_wordle.studies.page.plot_seeds
plot_sweep = deap_wordle.studies.page.plot_sweep
Study = deap_wordle.studies.study.Study
load_study = deap_wordle.studies.study.load_study
