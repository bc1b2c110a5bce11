"""How well a request's needs are told: trains on five in six of the labelled requests, and tries the rest."""

import tempfile
from pathlib import Path
from statistics import mean

from memory_core.intent.needs import KINDS, Needs, NeedsModel
from memory_core.language.embedding import load_minilm
from memory_core.neural.needs import FOLDER, requests_in, train

HELD_OUT = 6


def main() -> None:
    requests = requests_in(*sorted(FOLDER.glob("*.tsv")))
    with tempfile.TemporaryDirectory() as folder:
        train(weights := Path(folder, "needs.npz"), print, [each for at, each in enumerate(requests) if at % HELD_OUT])
        model = NeedsModel(weights)
    for is_english in (True, False):
        tried = [each for each in requests[::HELD_OUT] if each.source.startswith("english") == is_english]
        read = [model.read(each.text, load_minilm().embed([each.text])[0])._asdict() for each in tried]
        right = mean(max(KINDS, key=own.__getitem__) in each.labels for each, own in zip(tried, read, strict=True))
        print(f"{'English' if is_english else 'other languages'}: the right kind for {right:.2f} of {len(tried)}")
        for name in Needs._fields:
            pairs = [(name in each.labels, own[name] >= 0.5) for each, own in zip(tried, read, strict=True)]
            print(f"  {name}: F1 {2 * sum(map(all, pairs)) / sum(map(sum, pairs)):.2f}")


if __name__ == "__main__":
    main()
