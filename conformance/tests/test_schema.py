"""Each name and number of an op's Builtin is that of the schema in ai-edge-litert."""

import copy
import json

import pytest
from harness import BUILD, PYTHON, ROOT
from projects import succeed

SLOTS = {
    "boolean": "Bool",
    "text": "Int8",
    "integer": "Int32",
    "real": "Float32",
    "integers": "UOffsetTRelative",
}


@pytest.fixture(scope="module")
def schema():
    return json.loads(succeed(PYTHON, ROOT / "conformance/tests/schema.py"))


@pytest.fixture(scope="module")
def builtins():
    lines = succeed(BUILD / "tools/assay-derive", "builtins").splitlines()
    return {one["op"]: one for one in map(json.loads, lines)}


def mistakes(builtin, schema):
    enums = schema["enums"]
    if enums["BuiltinOperator"].get(builtin["name"]) != builtin["code"]:
        yield "code"
    table = builtin["table"] or "NONE"
    if enums["BuiltinOptions"].get(table) != builtin["type"]:
        yield "type"
    # The schema does not say which table is whose, but no other op's may be taken for a namesake.
    namesakes = {name.lower(): name for name in schema["tables"]}
    namesake = namesakes.get(builtin["name"].replace("_", "").lower() + "options")
    if builtin["table"] and namesake not in (None, table):
        yield "table"
    # An op may leave out the last fields, which then have their defaults.
    fields = schema["tables"].get(table, [])
    for position, option in enumerate(builtin["options"]):
        if option["kind"] == "retired":
            continue
        camel = option["field"].title().replace("_", "")
        slots = ["Int8", "Bool"] if option["kind"] == "byte" else [SLOTS.get(option["kind"])]
        allowed = [[[slot, option["default"], camel]] for slot in slots]
        if fields[position : position + 1] not in allowed:
            yield option["field"]
        numbered = {word: number for number, word in enumerate(option["choices"])}
        # An op may leave out the last words too, which it then lacks.
        if numbered and not any(numbered.items() <= enum.items() for enum in enums.values()):
            yield f"choices of {option['field']}"


def test_every_builtin_agrees_with_the_schema(builtins, schema):
    manifest = (ROOT / "reference/ops/manifest.txt").read_text().replace("/", ".").split()
    assert set(builtins) >= {op for op in manifest if op.startswith("tfl.")} - {"tfl.model"}
    assert {op: list(mistakes(one, schema)) for op, one in builtins.items()} == {
        op: [] for op in builtins
    }


@pytest.mark.parametrize(
    ("spoil", "found"),
    [
        (lambda one: one.update(code=4), ["code"]),
        (lambda one: one.update(name="CONV2D"), ["code"]),
        (lambda one: one.update(type=2), ["type"]),
        (lambda one: one.update(table="Pool2DOptions", type=5, options=[]), ["table"]),
        (lambda one: one["options"].insert(1, one["options"].pop(2)), ["stride_h", "stride_w"]),
        (lambda one: one["options"][4].update(default=0), ["dilation_w_factor"]),
        (lambda one: one["options"][1].update(kind="real"), ["stride_w"]),
        (lambda one: one["options"][0]["choices"].reverse(), ["choices of padding"]),
    ],
)
def test_a_wrong_name_or_number_is_seen(builtins, schema, spoil, found):
    wrong = copy.deepcopy(builtins["tfl.conv_2d"])
    spoil(wrong)
    assert list(mistakes(wrong, schema)) == found
