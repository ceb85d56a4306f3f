from dataclasses import replace
from io import BytesIO

import pytest
from matplotlib.figure import Figure

from deap_wordle import reports
from deap_wordle.reports.figures import draw
from deap_wordle.reports.fonts import as_text

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
NAMES = ["突然変異", "мутация", "उत्परिवर्तन", "طفرة"]


def test_a_font_is_added_only_where_the_usual_one_lacks_a_letter():
    assert as_text("año", "мутация")["fontfamily"] == ["sans-serif"]
    assert len(as_text("\N{CIRCLED LATIN CAPITAL LETTER A}")["fontfamily"]) == 2


def test_labels_in_any_script_give_no_warning(real, tmp_path):
    runs = [replace(real, label=name, path=real.path / name) for name in NAMES]
    genes = replace(real, genes=real.genes.iloc[:, :5].set_axis(["generation", *NAMES], axis=1))
    for plot, given in (reports.plot_fitness, runs), (reports.plot_genes, genes):
        assert draw(plot, given).url
        plot(given, ax=Figure().subplots()).figure.savefig(BytesIO(), format="png")
