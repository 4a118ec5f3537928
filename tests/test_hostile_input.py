"""Whatever a message holds, the stream goes on."""

import json

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from kafka.record.default_records import DefaultRecordBatchBuilder

from tests.support.data import oracle_lists, random_clauses
from tests.support.pairs import random_pairs
from tests.support.programs import cli, eventually
from tests.support.stream import routed
from tests.support.trees import conllu
from verblattice.consumers.messages import MessageReader, read_document
from verblattice.errors import RecordError
from verblattice.formats.json_lines import OneVerb
from verblattice.formats.mazsola import Mazsola
from verblattice.formats.treetagger import ExtractedLines
from verblattice.kafka import batches
from verblattice.lattice.lattice import Lattice
from verblattice.pipeline.metrics import REASONS
from verblattice.records.batch import Kind
from verblattice.records.intake import DECODERS, Intake
from verblattice.records.limits import MAX_MESSAGE_BYTES
from verblattice.records.profile import Profile
from verblattice.records.runs import Run

PROFILE = Profile("en", 2)
PAIR = random_pairs(0, 1)[0][0]
VALID = {
    "clauses": random_clauses(0, 1)[0] | {"text": "é", "source": "s"},
    "sentences": PAIR["source"],
    "alignments": PAIR,
    "candidates": PAIR["source"] | {"id": "a", "idiom": "pick up", "span": [0, 2]},
}
TREE = conllu(
    "Goats=goat/NOUN/2/nsubj look/VERB/0/ROOT out/ADP/2/prep of/ADP/3/prep it/PRON/4/pobj"
)
values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 5)
    | st.sampled_from([2**63, 1.5, "", "x" * 300])
    | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
)


@st.composite
def damaged(draw, content):
    content = bytearray(content)
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(content)))
        content[at : at + draw(st.sampled_from([0, 1, 1, 5, 1000]))] = draw(st.binary(max_size=2))
    return bytes(content)


@st.composite
def altered(draw, record):
    """With one value, at any depth, replaced."""
    if not isinstance(record, dict | list) or not record or draw(st.integers(0, 6)) == 0:
        return draw(values)
    copy = record.copy()
    key = draw(st.sampled_from(list(record) if isinstance(record, dict) else range(len(record))))
    copy[key] = draw(altered(record[key]))
    return copy


def reader(topic):
    def read(value):
        (intake,) = MessageReader(topic, PROFILE, 1).read(value)
        return intake

    return read


def survives(intake):
    """What was accepted can be routed and merged."""
    assert {problem.reason for problem in intake.problems} <= set(REASONS)
    for batch in routed(PROFILE, intake):
        if batch.chunks and batch.chunks[0].kind == Kind.PVCC:
            Lattice.empty().merge(Run(batch.origins, b"".join(c.contents for c in batch.chunks)))


@pytest.mark.parametrize("topic", DECODERS)
@pytest.mark.parametrize(
    "encode", [lambda value: json.dumps(value).encode(), msgpack.packb], ids=["json", "msgpack"]
)
@settings(max_examples=200)
@given(data=st.data())
def test_each_record_is_taken_or_refused_once(topic, encode, data):
    record, read = VALID[topic], reader(topic)
    intake = read(encode([record, data.draw(altered(record)), record]))
    assert (len(getattr(intake, topic)), [p.place for p in intake.problems]) in [(3, []), (2, [1])]
    survives(intake)
    intake = read(value := data.draw(damaged(encode(record))))
    assert getattr(intake, topic) or intake.problems or value in (b"[]", b"\x90")
    survives(intake)


@pytest.mark.parametrize("topic", ["clauses", "sentences", "alignments"])
@settings(max_examples=150)
@given(data=st.data())
def test_a_damaged_document_is_taken_or_refused(topic, data):
    record = {"date": "2024-03", "meta": {"genre": "news"}, topic: [VALID[topic]] * 2}
    encode = data.draw(st.sampled_from([lambda value: json.dumps(value).encode(), msgpack.packb]))
    for value in (encode(data.draw(altered(record))), data.draw(damaged(encode(record)))):
        intake = read_document(b"id", value, 1, PROFILE)
        assert intake.withdrawals or intake.problems
        survives(intake)


@settings(max_examples=500)
@given(damaged(TREE.encode()))
def test_damaged_conllu(value):
    intake = reader("sentences")(value)
    survives(intake)


@settings(max_examples=300)
@given(st.data())
def test_damaged_lines_of_the_other_formats(data):
    for file_format, line in (
        (OneVerb("ad"), b'{"fq": 2, "ACC": "NULL"}'),
        (Mazsola(), b"a text stem@@ad ACC@@x"),
        (ExtractedLines("es"), b"9 come/VV/come on/RP/on /// vamos/VLfin/ir"),
    ):
        file_format.read(
            data.draw(damaged(line)).decode(errors="surrogateescape"), 1, intake := Intake()
        )
        survives(intake)


@pytest.mark.parametrize("codec", range(5))
@given(data=st.data())
def test_damaged_record_batches(codec, data):
    builder = DefaultRecordBatchBuilder(2, codec, False, -1, -1, -1, 10**6)
    sizes = st.sampled_from([None, 0, 5, 63, 64, 200, 8191, 8192, 20_000])
    offsets, values = data.draw(st.sampled_from([[0, 1, 2], [0, 70, 9000]])), []
    for offset in offsets:
        key, value = ((size and b"x" * size) or None for size in data.draw(st.tuples(sizes, sizes)))
        builder.append(offset, offset**3, key, value, [("h", b"x")])
        values.append(value or b"")
    packed = bytes(builder.build())
    assert list(map(list, batches.unpack(packed))) == [offsets, values]
    keyed = [(r.offset, r.timestamp, r.value or b"") for r in batches.unpack_keyed(packed)]
    assert keyed == [
        (offset, offset**3, value) for offset, value in zip(offsets, values, strict=True)
    ]
    try:
        assert len(batches.unpack(packed[:61] + data.draw(damaged(packed[61:])))[1]) == 3
    except RecordError as error:
        assert error.reason == "malformed"


@pytest.mark.parametrize("topic", DECODERS)
def test_oversized_messages(topic):
    for value in (
        b" " * MAX_MESSAGE_BYTES + b"{}",
        b"[" + b"1," * 200_000 + b"1]",
        b"\x91" * 100_000,
    ):
        intake = reader(topic)(value)
        assert [problem.reason for problem in intake.problems] == ["limit"]


def test_each_codec_and_each_odd_message_on_a_real_broker(cluster):
    class NotUtf8(str):
        def encode(self, *_):
            return b"\xff\xfe"

    clauses, daemon = random_clauses(31, 300), cluster.daemon().ready()
    topic = cluster.prefix + "clauses"
    for number, codec in enumerate([None, "gzip", "snappy", "lz4", "zstd"]):
        part = clauses[50 * number : 50 * number + 50]
        cluster.send(
            "clauses", [*part[:25], b"junk", *part[25:]], cluster.producer(compression_type=codec)
        )
    roomy = cluster.producer(compression_type="zstd", max_request_size=2**28)
    roomy.send(topic, b" " * 5_000_000).get(60)
    roomy.send(topic, b" " * (batches.MAX_BATCH_BYTES + 1)).get(60)
    roomy.send(topic, None, key=b"a null value").get(60)
    roomy.send(topic, json.dumps(clauses[250:]).encode(), headers=[(NotUtf8("h"), b"")]).get(60)
    cluster.await_lists(oracle_lists(clauses))
    eventually(lambda: daemon.metric("records_refused_total") == 8)
    reasons = sorted(letter["reason"] for letter in cluster.values("dead-letters"))
    assert reasons == ["limit"] * 2 + ["malformed"] * 6


def test_a_verb_past_the_vertex_limit_is_suspended_while_the_others_go_on(cluster, store):
    good = random_clauses(32, 200)
    heavy = [{"verb": "heavy", "slots": {f"s{n}": w for n in range(8)}, "count": 3} for w in "abc"]
    daemon = cluster.daemon("--max-vertices", 10_000).ready()
    cluster.send("clauses", [heavy[:2] + good[:100]])
    eventually(lambda: daemon.metric("suspended_verbs") == 1)
    cluster.send("clauses", [heavy[2:] + good[100:]])
    cluster.await_lists(oracle_lists(good))
    assert "--max-vertices" in cli("pvcc", "heavy", "--store", store).stderr
    daemon.stop()
    cluster.daemon()
    cluster.await_lists(oracle_lists(good + heavy))
