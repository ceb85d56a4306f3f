"""A model that anyone can try: one HTML file that needs no Python and no network."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from deap_wordle.atomic import StrPath, write_text
from deap_wordle.policy.decisions import decision_tree
from deap_wordle.policy.model import Model
from deap_wordle.policy.scorecard import evaluate_model
from deap_wordle.reports.percent import percent


def export_player(
    model: Model,
    path: StrPath,
    *,
    name: str = "A champion",
    hard: bool = False,
    replace: bool = True,
) -> None:
    """Write a page, headed `name`, on which the model plays a visitor's word or real puzzle.

    It holds the model's game tree and not its weights, so any network will do. `hard` plays hard
    mode. Without `replace`, a file that is already there stays.
    """
    rules = model.rules
    game = {
        "length": rules.length,
        "turns": rules.turns,
        "form": rules.word_form,
        "capitals": {letter: rules.upper(letter) for letter in rules.alphabet},
        "words": model.words,
        "answers": model.answers.tolist(),
        "tree": decision_tree(model, hard=hard),
    }
    loader = PackageLoader("deap_wordle.reports")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    page = templates.get_template("player.html").render(
        name=name, rules=rules, game=game, card=evaluate_model(model, hard=hard), percent=percent
    )
    write_text(path, page, replace=replace)
