"""The baseline for raw text: spaCy parses a folder on every core, and keeps nothing."""

import os
import sys
from pathlib import Path

import spacy

model, folder = sys.argv[1:]
paragraphs = (p for path in sorted(Path(folder).iterdir()) for p in path.read_text().split("\n\n"))
nlp = spacy.load(model, exclude=["ner"])
print(sum(map(len, nlp.pipe(paragraphs, n_process=len(os.sched_getaffinity(0)), batch_size=100))))
