"""What the `attention` preset costs: its time against `tuned`, its memory, and `assist`'s wait."""

import tempfile
from pathlib import Path

import pandas as pd
from common import (
    QUICK,
    invent_words,
    machine,
    make_parser,
    markdown,
    ratios,
    time_command,
    time_train,
    word_list,
)


def assist_seconds(words: list[str]) -> float:
    """From starting Python to its exit, just after the first suggestion."""
    with tempfile.TemporaryDirectory() as name:
        (listed := Path(name, "list.txt")).write_text("\n".join(words))
        command = "-m", "deap_wordle", "assist", "--words", listed, "--column", 1
        return time_command(*command).seconds


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    words, sizes = word_list(args), QUICK if args.quick else {}
    rounds, some, most = (1, 150, 200) if args.quick else (args.rounds, 5000, 50_000)
    pairs = [
        [time_train(words, preset=preset, **sizes) for preset in ("attention", "tuned")]
        for _ in range(rounds)
    ]
    # A few generations reach the whole list, and so the peak.
    large = time_train(invent_words(words, most), preset="attention", **{"generations": 6} | sizes)
    listed = invent_words(words, some)
    waits = [assist_seconds(listed) for _ in range(rounds)]
    rows = {
        "train, seconds": ratios([ours.seconds for ours, _ in pairs]),
        "over tuned": ratios([ours.seconds / tuned.seconds for ours, tuned in pairs]),
        "peak MB": f"{max(ours.megabytes for ours, _ in pairs):.0f}",
        f"peak MB at {len(large.champion.words):,} words": f"{large.megabytes:.0f}",
        f"assist on {some:,} words, seconds": ratios(waits),
    }
    print(machine(), markdown(pd.DataFrame([rows])), sep="\n\n")


if __name__ == "__main__":
    main()
