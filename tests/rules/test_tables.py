import pytest

from rules.errors import InputError
from rules.labelled import Labelled, read_labelled
from rules.tables import SAMPLE_BYTES, read_table

NEEDS = [("order_id",), ("note",)]


@pytest.fixture
def file(tmp_path):
    def write(text, encoding="utf-8"):
        (path := tmp_path / "table").write_bytes(text.encode(encoding))
        return path

    return write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_reads_csv_as_spreadsheets_save_it(file, encoding, separator, newline):
    text = 'Orders~\n\n Order ID ~"NOTE"\n1~"café\n£5, it’s"\n~\n2~ no\xa0break \n3\n'
    rows = read_table(file(text.replace("~", separator).replace("\n", newline), encoding), NEEDS)
    assert [(row.line, row["order_id"], row["note"]) for row in rows] == [
        (4, "1", "café\n£5, it’s"),
        (7, "2", "no break"),
        (8, "3", ""),
    ]


def test_reads_json_lines(file):
    rows = read_table(file('\n{"Order ID": 7, "note": "cafe\\u0301"}\n\n{"note": null}\n'), NEEDS)
    assert [(row.line, row.cells) for row in rows] == [
        (2, {"order_id": "7", "note": "café"}),
        (4, {"note": ""}),
    ]


def test_an_accent_past_the_sample_is_read_as_utf8_or_refused(file):
    text = "order_id,note\n" + "1,Product delivered by UPS on 2026-12-18\n" * (SAMPLE_BYTES // 40) + "2,café\n"
    assert list(read_table(file(text), NEEDS))[-1]["note"] == "café"
    with pytest.raises(InputError, match="Save it as CSV UTF-8"):
        list(read_table(file(text, "cp1252"), NEEDS))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "order_id; note"),
        ("order_id,other\n1,a\n", "these columns: note"),
        ("order_id,note\n", "no rows"),
        ("order_id,note,Note\n1,a,b\n", "two columns named note"),
        ("order_id,note\n1,a\n2,b,c\n", "Line 3 has more cells"),
        ('order_id,note\n1,"a\n2,b\n', "Line 2 is not valid CSV"),
        ('{"note": 1}\n[1]\n', "Line 2 is not a JSON object"),
    ],
)
def test_names_what_is_wrong(file, text, message):
    with pytest.raises(InputError, match=message):
        list(read_table(file(text), NEEDS))


def test_a_missing_file_or_a_folder(tmp_path):
    for path in tmp_path, tmp_path / "absent.csv":
        with pytest.raises(InputError, match="Cannot read"):
            list(read_table(path, NEEDS))


def test_labelled_messages(file):
    assert read_labelled(file("Subject;Body;Category;Split\nHi;Where is it?;Tracking;Test\n")) == [
        Labelled("Where is it?", ("tracking",), "test")
    ]
    assert read_labelled(file('{"text": "Late", "routes": ["Tracking", "agent"]}\n{"text": "", "label": 3}')) == [
        Labelled("Late", ("tracking", "agent")),
        Labelled("", ("3",)),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("text,label\nhi,agent\nho,\n", "Line 3, column label"),
        ('{"text": "hi", "routes": []}', "Line 1, column routes"),
        ('{"text": "hi", "routes": [null]}', "not a list"),
        ('{"label": "agent"}', "Line 1, column text"),
        ("text,label\n,agent\n", "Every message"),
    ],
)
def test_bad_labelled_rows(file, text, message):
    with pytest.raises(InputError, match=message):
        read_labelled(file(text))
