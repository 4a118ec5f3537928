"""Messages as other people's producers frame them."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.data import REPOSITORY, oracle_lists
from tests.support.programs import eventually, records
from tests.support.trees import conllu
from tests.test_hostile_input import PROFILE, TREE, VALID, damaged, reader, survives
from verblattice.consumers.messages import MessageReader, read_document
from verblattice.records.limits import MAX_MESSAGE_RECORDS
from verblattice.records.messages import CONTENTS

CASES = REPOSITORY / "tests/data/framings"
LINES = (CASES / "kafka-line-by-line.conllu").read_bytes().splitlines()
HEADER = b"\0\0\0\0\x07"
CLAUSE = json.dumps(VALID["clauses"]).encode()


def encoded(value):
    return json.dumps(value).encode()


def envelope(payload):
    return encoded({"schema": {"type": "struct"}, "payload": payload})


def document(value):
    return read_document(b"id", value, 1, PROFILE)


FRAMINGS = {
    "envelope": envelope,
    "payload first": lambda r: json.dumps({"payload": r, "schema": None}, indent=2).encode(),
    "a string in an envelope": lambda r: envelope(json.dumps(r)),
    "registry": lambda r: HEADER + encoded(r),
    "a schema id with a line feed": lambda r: b"\0\0\x01\x86\n" + encoded(r),
    "a string from a registry": lambda r: HEADER + encoded(json.dumps(r)),
}


@pytest.mark.parametrize("topic", VALID)
@pytest.mark.parametrize("frame", FRAMINGS.values(), ids=FRAMINGS)
def test_a_framed_message_gives_what_a_plain_one_does(topic, frame):
    record, read = VALID[topic], reader(topic)
    (plain,) = read(encoded(record)).records()
    intakes = [(read(frame(record)), 1), (read(frame([record] * 2)), 2)]
    if topic in CONTENTS:
        intakes.append((document(frame({topic: [record] * 3})), 3))
    for intake, number in intakes:
        assert (intake.records(), intake.problems) == ([plain] * number, [])


@pytest.mark.parametrize("topic", VALID)
@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\n\n"])
def test_json_lines(topic, end):
    line, wrapped = encoded(VALID[topic]), envelope(VALID[topic])
    (plain,) = reader(topic)(line).records()
    step = end.count(b"\n")
    for read in [reader(topic), document] if topic in CONTENTS else [reader(topic)]:
        for lines, good, bad in (
            ([line, line], 2, []),
            ([line, b""], 1, []),
            ([b"\xef\xbb\xbf" + line, line, b""], 2, []),
            ([wrapped, wrapped, line], 3, []),
            ([b"junk", line], 1, [0]),
            ([line[:-1] + b",", line, b"{}", line, line[:5]], 2, [0, 2, 4]),
        ):
            intake = read(end.join(lines))
            assert intake.records() == [plain] * good
            assert [(p.place, p.record) for p in intake.problems] == [
                (1 + at * step, lines[at]) for at in bad
            ]


@settings(max_examples=400)
@given(data=st.data())
def test_a_damaged_framing_is_taken_or_refused(data):
    frame = data.draw(st.sampled_from([*FRAMINGS.values(), lambda r: (encoded(r) + b"\n") * 2]))
    value = data.draw(damaged(frame(VALID["clauses"])))
    for intake in (reader("clauses")(value), document(value)):
        assert intake.records() or intake.problems
        survives(intake)


def test_json_lines_are_held_to_the_limit_on_records():
    intake = reader("clauses")(b'{"verb":"a","slots":{}}\n' * (MAX_MESSAGE_RECORDS + 1))
    assert (intake.records(), [problem.reason for problem in intake.problems]) == ([], ["limit"])


def test_one_text_on_many_lines_is_not_json_lines():
    array = b"[\n" + CLAUSE + b",\n" + CLAUSE + b"\n]"
    for read, whole in ((reader("clauses"), array), (document, b'{"clauses":\n' + array + b"}")):
        assert len(read(whole).records()) == 2
        cut = read(whole[: whole.rindex(b"]")])
        assert (cut.records(), cut.withdrawals, len(cut.problems)) == ([], [], 1)


def test_a_record_with_the_fields_of_an_envelope_is_still_a_record():
    record = {"schema": 1, "payload": {"verb": "inner", "slots": {}}, "verb": "outer", "slots": {}}
    assert [clause.verb for clause in reader("clauses")(encoded(record)).records()] == ["outer"]


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (HEADER + b"\x0amunch\x02\x06OBJ\x02\x06hay\x00", "Avro or Protobuf from a schema"),
        (HEADER + b"\x00\x0a\x05munch", "Protobuf from a schema registry (schema 7)"),
        (b"Obj\x01\x04\x14avro.codec\x08null", "it is Avro,"),
        (b"\xc3\x01" + bytes(8) + b"\x0amunch", "it is Avro,"),
        (envelope(None), "payload is null"),
        (HEADER + CLAUSE[:-1], ""),
    ],
)
def test_what_cannot_be_read_is_named(value, cause):
    for read in [*map(reader, VALID), document]:
        intake = read(value)
        assert (intake.records(), intake.withdrawals) == ([], [])
        assert [cause in problem.detail for problem in intake.problems] == [True]


def test_utf16_is_not_called_avro():
    (problem,) = reader("clauses")(CLAUSE.decode().encode("utf-16-be")).problems
    assert "Avro" not in problem.detail


@pytest.mark.parametrize("end", [b"", b"\n", b"\r", b"\r\n"])
def test_conllu_a_line_a_message_stores_and_replaces_nothing(end):
    for line in [*filter(None, LINES), b"3-4\tzum" + b"\t_" * 8, b"# newdoc id = a"]:
        for value in (line + end, envelope((line + end).decode())):
            for intake in (reader("sentences")(value), document(value)):
                assert (intake.records(), intake.withdrawals) == ([], [])
                (problem,) = intake.problems
                assert "each line as a message" in problem.detail


def test_json_lines_a_line_a_message_replace_no_document():
    intake = document(CLAUSE)
    assert (intake.records(), intake.withdrawals, len(intake.problems)) == ([], [], 1)


def test_a_sentence_of_one_word_has_its_blank_line_or_a_comment():
    whole = conllu("Stop=stop/VERB/0/root").encode()
    for value in (whole, whole.replace(b"\n", b"\r\n"), b"# text = Stop\n" + whole.strip()):
        for intake in (reader("sentences")(value), document(value)):
            assert ([s.forms for s in intake.sentences], intake.problems) == ([["Stop"]], [])


def test_conllu_in_an_envelope():
    for read in (reader("sentences"), document):
        assert read(envelope(TREE)).sentences == read(TREE.encode()).sentences != []


@pytest.mark.parametrize("topic", ["clauses", "alignments", "candidates"])
def test_conllu_on_another_topic_is_named(topic):
    (intake,) = MessageReader(topic, PROFILE, 1).read(TREE.encode())
    assert ["it is CoNLL-U" in problem.detail for problem in intake.problems] == [True]


def test_the_reported_messages_on_a_real_broker(cluster, store):
    daemon = cluster.daemon("--language", "en").ready()
    names = "kafka-ndjson.txt", "kafka-connect-envelope.json", "kafka-schema-registry.bin"
    cluster.send("sentences", filter(None, LINES))
    eventually(lambda: len(cluster.values("dead-letters")) == 5)
    cluster.send("clauses", [(CASES / name).read_bytes() for name in names] * 3)
    slots, verbs = {"SBJ": None, "OBJ": "hay"}, ["nibble", "graze", "chew", "munch"]
    cluster.await_lists(oracle_lists([{"verb": verb, "slots": slots} for verb in verbs] * 3))
    assert all("each line as a message" in one["detail"] for one in cluster.values("dead-letters"))
    eventually(lambda: daemon.metric("records_taken_total") == 12)
    assert [
        (one["sentences"], one["clauses"]) for one in records("documents", "--store", store)
    ] == [(0, 12)]
