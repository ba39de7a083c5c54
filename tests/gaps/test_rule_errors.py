"""Rules that cannot work fail at fit, pointing at the place, and none is ever run."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import whyfill
from tests.gaps.tables import holed, orders
from whyfill import constant, leave, require
from whyfill.gaps.rules import RuleError
from whyfill.gaps.rules.rulebook import Rulebook

DF = holed(orders(30), 0.2)
SCHEMA = whyfill.fit(DF).schema


def error_of(rule, **options):
    with pytest.raises(ValueError) as caught:
        whyfill.fit(DF, rules=[rule], **options)
    return str(caught.value)


@pytest.mark.parametrize(
    ("condition", "place", "advice"),
    [
        ("qty > 0 & prise < 5", "prise", "Did you mean 'price'?"),
        ("care == 'é' or `unit price` > 1", "`unit price`", "Unknown column 'unit price'"),
        ("care == home", "home", "Text goes in quotes"),
        ("care == 'Home'", "'Home'", "Did you mean 'home'?"),
        ("care == 'nonne'", "'nonne'", "Did you mean 'none'?"),
        ("care == 3", "3", "holds values such as"),
        ("qty = 3", "=", "Write =="),
        ("qty > @limit", "@", "Variables"),
        ("qty > > 3", ">", "not a condition"),
        ("`qty > 3", "`", "never closed"),
        ("qty + 1", "qty + 1", "not a condition"),
        ("qty > 'many'", "'many'", "A number is needed"),
        ("care > qty", "care", "holds labels"),
        ("ordered > 'soon'", "'soon'", "A date is needed"),
        ("delivered - ordered < 30", "30", "'30 days'"),
        ("delivered < ordered + 30", "30", "'30 days'"),
        ("qty is None", "None", "isna"),
        ("qty in price", "price", "A list"),
        ("qty > price.mean()", "price.mean()", "do not support"),
        ("qty[0] > 1", "qty[0]", "do not support"),
        ("qty > 1e999", "1e999", "too large"),
    ],
)
def test_the_error_points_at_the_place(condition, place, advice):
    message, shown, pointer = error_of(require(condition)).split("\n")
    assert advice in message
    assert shown[pointer.index("^") : len(pointer)].strip() == place


@pytest.mark.parametrize(
    ("rule", "advice"),
    [
        (leave("prise"), "Did you mean 'price'?"),
        (leave("price", where="fals > 0"), "Did you mean 'falls'?"),
        (constant("qty", "many"), "Cannot put 'many'"),
        (constant("qty", None), "whyfill.leave"),
        (constant("qty", [1, 2]), "one value"),
        (require(lambda row: True), "A condition is text"),
        (require(""), "not a condition"),
        (require("1 > 2"), "names no column"),
        (require("qty > 0 and " * 1000 + "qty > 0"), "the limit is 10,000"),
        (require("not " * 50 + "qty > 0"), "more than 40 deep"),
        (require("-" * 9000 + "qty > 0"), "nested"),
        (require("(" * 4000 + "qty > 0" + ")" * 4000), "nested"),
    ],
)
def test_other_refusals(rule, advice):
    assert advice in error_of(rule)


def test_an_ignored_column_cannot_be_in_a_rule():
    assert "ignore" in error_of(require("qty > 0"), ignore=["qty"])


def test_bare_text_is_not_a_rule():
    with pytest.raises(TypeError, match=r"whyfill.require\('qty > 0'\)"):
        whyfill.fit(DF, rules=["qty > 0"])


def test_too_many_rules():
    with pytest.raises(ValueError, match="the limit is 1,000"):
        whyfill.fit(DF, rules=[require("qty > 0")] * 1001)


@pytest.mark.parametrize(
    "code", ["open({!r}, 'w')", "qty.to_csv({!r})", "f'{{open({!r}, chr(119))}}'"]
)
def test_a_rule_is_never_run(code, tmp_path):
    error_of(
        require(
            code.format(str(tmp_path / "ran")).replace("('/", '("/').replace("ran'", 'ran"')
            + " > 0"
        )
    )
    assert not any(tmp_path.iterdir())


def test_huge_powers_and_long_sums_are_no_trouble():
    rules = [require("qty < 9 ** 9 ** 9 ** 9"), require("price < 1" + " + 1" * 300)]
    assert whyfill.impute(DF, rules=rules).data.notna().all().all()


KEYWORDS = "and or not in is None True abs log .isna() .isin lambda if else for"
LITERALS = "0 1 2.5 1e308 1j b'x' 'home' '2024-02-01' '3d'"
PUNCTUATION = "( ) [ ] { } , . : + - * ** / // % < <= == != > >= & | ~ ` ' \" \\"
WORDS = [*DF.columns, *f"{KEYWORDS} {LITERALS} {PUNCTUATION}".split()]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(WORDS) | st.text(st.characters(), max_size=2), max_size=9).map(
        " ".join
    )
)
def test_any_text_is_bound_or_clearly_refused(text):
    with contextlib.suppress(RuleError):
        assert Rulebook([require(text)], SCHEMA).clauses


def joined(parts, operators):
    return st.builds("({} {} {})".format, parts, st.sampled_from(operators), parts)


NUMBERS = st.recursive(
    st.sampled_from(["qty", "price", "falls", "0.0", "3.0", "-2.0", "12.5"]),
    lambda inner: joined(inner, "+-*") | inner.map("abs({})".format),
    max_leaves=3,
)
CONDITIONS = st.recursive(
    st.builds(
        "({} {} {})".format,
        st.sampled_from(["qty", "price - qty", "falls * qty"]),
        st.sampled_from(["<", "<=", ">", ">=", "!="]),
        NUMBERS,
    )
    | st.sampled_from(["(care == 'home')", "(qty in [2, 3])", "(falls == 1)"]),
    lambda inner: joined(inner, ["and", "or"]) | inner.map("(not {})".format),
    max_leaves=3,
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(CONDITIONS)
def test_no_fill_breaks_a_rule_and_check_agrees_with_pandas(condition):
    complete = orders(30)[["price", "qty", "care", "falls"]]
    model = whyfill.fit(complete, rules=[require(condition)])
    holds, checked = complete.eval(condition, engine="python"), model.check(complete)
    assert set(checked["row"][checked["test"] == "rule"]) == set(complete.index[~holds])
    data = model.impute(holed(complete, 0.3)[holds]).data.dropna()
    assert data.eval(condition, engine="python").all()
