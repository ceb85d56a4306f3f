import deap_wordle.pages
import deap_wordle.studies.plots
import deap_wordle.studies.study

from .curves import plot_childless as plot_childless
from .curves import plot_diversity as plot_diversity
from .curves import plot_exposure as plot_exposure
from .curves import plot_fitness as plot_fitness
from .curves import plot_tail_lengths as plot_tail_lengths
from .curves import plot_win_rate as plot_win_rate
from .descent import line_of_descent as line_of_descent
from .descent import offspring_counts as offspring_counts
from .descent import operator_success as operator_success
from .discoveries import habit_onsets as habit_onsets
from .discoveries import plot_genes as plot_genes
from .discoveries import plot_habits as plot_habits
from .discoveries import plot_learning as plot_learning
from .joining import join_runs as join_runs
from .lineages import ancestry as ancestry
from .lineages import lineage_shares as lineage_shares
from .loading import Run as Run
from .loading import load_run as load_run
from .logbooks import logbook_frame as logbook_frame
from .phylogeny import export_phylogeny as export_phylogeny
from .pictures import plot_grid as plot_grid
from .pictures import plot_guesses as plot_guesses
from .pictures import plot_lineages as plot_lineages
from .player import export_player as export_player
from .shards import shard_effects as shard_effects

write_report = deap_wordle.pages.write_report
plot_curves = deap_wordle.studies.plots.plot_curves
plot_seeds = deap_wordle.studies.plots.plot_seeds
plot_sweep = deap_wordle.studies.plots.plot_sweep
Study = deap_wordle.studies.study.Study
load_study = deap_wordle.studies.study.load_study
