"""Random clauses of each shared treebank, beside their sentences, for a reader to judge.

    python -m benchmarks.clause_sample HALF SEED [LANGUAGE...]

Half 0 has the even sentences, for mending the rules. Half 1 has the odd ones, for judging them.
"""

import gzip
import random
import sys
from collections import Counter

from benchmarks.harness import shared
from verblattice.clauses.extract import extract
from verblattice.formats.conllu import Conllu
from verblattice.languages import language
from verblattice.records.intake import Intake
from verblattice.records.notation import spell
from verblattice.records.rules import Rules

SAMPLE, MARGIN = 40, 35


def lines(code: str, half: int) -> list[str]:
    intake, found = Intake(), []
    for path in sorted(shared("ud").glob(f"{code}_*")):
        text = gzip.decompress(path.read_bytes()).decode()
        Conllu(text, None).read(text, 1, intake)
    for sentence in intake.sentences[half::2]:
        sentence.lemmas = Rules().lemmas_of(sentence, code)
        for clause in extract(sentence, language(code), Counter()):
            text, (start, end) = sentence.text, clause.verb_spans[0]
            named = (span for spans in clause.slot_spans.values() for span in spans)
            spans = [*clause.verb_spans, *clause.filler_spans.values(), *named]
            first, last = max(min(spans)[0] - MARGIN, 0), max(spans)[1] + MARGIN
            shown = f"{text[first:start]}[{text[start:end]}]{text[end:last]}"
            found.append(f"{spell(clause.verb, clause.slots)} ‖ {shown}")
    return found


def main(half: str, seed: str, *codes: str) -> None:
    for code in codes or sorted({path.name[:2] for path in shared("ud").iterdir()}):
        print(f"## {code}")
        for number, line in enumerate(
            random.Random(seed).sample(lines(code, int(half)), SAMPLE), 1
        ):
            print(number, line)


if __name__ == "__main__":
    main(*sys.argv[1:])
