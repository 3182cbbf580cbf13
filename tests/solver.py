"""Proof that the clean table follows from what an agent sees.

`solve` gets the dirty table and the rules that the brief states. It never sees the clean table or the errors, shares
no repair logic with the generator, and names no row: every move is a public operation on a whole column or a filter.
Beyond the rules it knows what any reader does: unit conversions, date spellings and what a synonym means.
"""

import re
from collections import defaultdict

from rapidfuzz.distance import OSA

from data_cleaning_env.table.dates import ISO, date_format
from data_cleaning_env.tasks.generated.dice import Dice
from data_cleaning_env.tasks.generated.domains import SPLITS
from data_cleaning_env.tasks.generated.rules import (
    Bands,
    Choice,
    Code,
    Date,
    Follows,
    Formula,
    Name,
    Number,
    OnlyWhen,
    Tariff,
    Text,
)
from data_cleaning_env.tasks.generated.sheet import Sheet

from support import action, apply

NOTHING = {"n/a", "#n/a", "null", "-", "--", "?", "unknown", "missing", "-999"}
# Rounded as people remember them: (factor, offset) into the unit that the brief names.
CONVERSIONS = {
    "kg": {"lb": (0.4536, 0), "g": (0.001, 0)},
    "km": {"mi": (1.60934, 0)},
    "°C": {"F": (0.5556, -17.78)},
    "square metres": {"sq ft": (0.0929, 0)},
    "hours": {"min": (0.016667, 0)},
    "kWh": {"MWh": (1000, 0), "Wh": (0.001, 0)},
}
SMALLER = {"cents": 100, "pence": 100, "grams": 1000, "metres": 1000, "minutes": 60, "Wh": 1000}
SPELLED_DATES = [ISO, "%Y/%m/%d", "%d.%m.%Y", "%b %d, %Y", "%d %b %Y", "%d-%b-%Y"]
DAY_FIRST, MONTH_FIRST = "%d/%m/%Y", "%m/%d/%Y"
JOINED = r"^(.+?) ?(?: \(|; | / | - ) ?(.+?) ?\)?$"


def _dictionary():
    """What each word can also be called, pooled over all domains as it is in a reader's head."""
    meanings = defaultdict(set)
    for domain in SPLITS["test"]:
        for tier in range(3):
            domain.build(sheet := Sheet(Dice("dictionary"), 20, tier))
            for field in sheet.fields:
                for value, others in field.vocabulary.items():
                    meanings[value].update(others.lower().split("|"))
    return meanings


SYNONYMS = _dictionary()


def only(candidates):
    """The one candidate, or None. Two would mean that the table is ambiguous."""
    found = set(candidates)
    assert len(found) < 2, f"ambiguous: {found}"
    return next(iter(found), None)


def meaning(form, text):
    word = text.lower()
    named = only(value for value in form.values if word == value.lower() or word in SYNONYMS[value])
    return named or only(value for value in form.values if OSA.distance(word, value.lower()) == 1)


def reads_as(form, text):
    if isinstance(form, Choice):
        return meaning(form, text) is not None
    return any(date_format(format).read(text) for format in (*SPELLED_DATES, DAY_FIRST, MONTH_FIRST))


def where(column, test, value=""):
    return {"column": column, "test": test, "value": value}


class Solver:
    def __init__(self, table, rules):
        self.table, self.rules, self.moves = table, rules, []
        self.by_name = {rule.name: rule for rule in rules.columns}

    def do(self, name, column=None, **params):
        after = apply(self.table, name, column, **params)
        if not after.same_as(self.table):
            self.table = after
            self.moves.append(action(name, column, **params))

    def remap(self, column, change):
        mapping = {text: new for text in self.table[column].present if (new := change(text)) not in (None, text)}
        self.do("map_values", column, mapping=mapping)

    def having(self, *forms):
        return [rule for rule in self.rules.columns if isinstance(rule.form, forms)]

    def code(self, rule):
        self.do("format_text", rule.name, case="upper")
        for short in range(1, rule.form.digits * (not rule.form.prefix)):
            self.do(
                "replace",
                rule.name,
                pattern=rf"^(\d{{{short}}})$",
                replacement="0" * (rule.form.digits - short) + r"\1",
            )

    def put_in_place(self):
        for rule in self.having(Choice, Date):
            for other in self.having(Choice, Date, Name) if not (rule.relation or rule.optional) else ():
                pairs = set(zip(self.table[rule.name].values, self.table[other.name].values, strict=True))
                if isinstance(other.form, Name):
                    cut = {text: re.match(JOINED, text) for own, text in pairs if not own}
                    hosts = sorted(text for text, parts in cut.items() if parts and reads_as(rule.form, parts[2]))
                    self.do("split", other.name, pattern=JOINED, into=[other.name, rule.name], where={"value": hosts})
                if type(other.form) is not type(rule.form):
                    strays = sorted(text for text in self.table[other.name].present if reads_as(rule.form, text))
                    filled = [where(other.name, "equals", strays), where(rule.name, "not_blank")]
                    if strays:
                        self.do("swap", rule.name, other=other.name, where=filled)

    def name(self, rule):
        self.do("format_text", rule.name, case="title", where=where(rule.name, "matches", r"^\P{Ll}*$|^\P{Lu}*$"))
        if rule.form.family_first:
            self.do("replace", rule.name, pattern=r"^([^ ,]+) ([^,]+)$", replacement=r"\2, \1")
        else:
            self.do("replace", rule.name, pattern=r"^(.+), (.+)$", replacement=r"\2 \1")

    def text(self, rule):
        counts = self.table[rule.name].counts

        def usual(text):
            word = text.lower()
            near = [other for other in counts if OSA.distance(word, other.lower()) <= (len(other) >= 5)]
            best = max(map(counts.get, near))
            return only(other for other in near if counts[other] == best)

        self.remap(rule.name, usual)

    def number(self, rule):
        form, name = rule.form, rule.name
        for symbol, (factor, offset) in CONVERSIONS.get(form.unit, {}).items():
            marked = where(name, "matches", f"[ °]{symbol}$")
            self.do("rescale", name, factor=factor, offset=offset, decimals=form.decimals, where=marked)
        self.do(
            "parse_numbers", name, decimal_mark=",", decimals=form.decimals, where=where(name, "matches", r",\d\d?$")
        )
        self.do("parse_numbers", name, decimals=form.decimals)
        if form.never:
            above = where(name, "greater_than", form.span[1])
            self.do("rescale", name, factor=1 / SMALLER[form.never], decimals=form.decimals, where=above)

    def dates(self):
        """Write every date as ISO. A slashed date is read in the order that its source's other dates prove."""
        columns, source = self.having(Date), self.rules.source
        systems = self.table[source].values if source else [None] * len(self.table)
        orders = defaultdict(set)
        for rule in columns:
            for system, text in zip(systems, self.table[rule.name].values, strict=True):
                if slashed := re.fullmatch(r"(\d\d)/(\d\d)/\d{4}", text):
                    proofs = zip(slashed.groups(), (DAY_FIRST, MONTH_FIRST), strict=True)
                    orders[system].update(order for part, order in proofs if part > "12")
        for rule in columns:
            stated = [rule.form.format]
            for system, proven in orders.items():
                if (order := only(proven)) and [order] != stated:
                    self.do("parse_dates", rule.name, formats=order, where=where(source, "equals", system))
            self.do("parse_dates", rule.name, formats=SPELLED_DATES + stated)

    def work_out(self, rule, done):
        """Restore a column from its relation, once the columns that it rests on are right."""
        name, relation = rule.name, rule.relation
        if name in done or relation is None:
            return
        done.add(name)
        for needed in relation[1:] if isinstance(relation, Formula) else relation[:1]:
            self.work_out(self.by_name[needed], done)
        if isinstance(relation, Tariff):
            # The number that decides a waiver may itself come from a formula, forwards or backwards.
            measure = relation.waiver.measure
            for other in self.rules.columns:
                if other.name == measure or (isinstance(other.relation, Formula) and measure in other.relation):
                    self.work_out(other, done)
        if isinstance(relation, Follows):
            self.do("fill_from_key", name, keys=relation.key, overwrite=True)
        elif isinstance(relation, Tariff):
            for value, amount in relation.amounts:
                self.do("set_cells", name, value=amount, where=where(relation.key, "equals", value))
            measure, below, limit = relation.waiver
            waived = where(measure, "less_than", limit) if below else where(measure, "greater_than", limit - 0.001)
            self.do("set_cells", name, value="0.00", where=waived)
        elif isinstance(relation, OnlyWhen):
            self.do("set_cells", name, value="", where=where(relation.key, "not_equals", relation.value))
        elif isinstance(relation, Bands):
            edges = (-(10**9), *relation.limits, 10**9)
            for label, low, high in zip(rule.form.values, edges, edges[1:], strict=False):
                inside = [
                    where(relation.measure, "greater_than", low - 0.001),
                    where(relation.measure, "less_than", high),
                ]
                self.do("set_cells", name, value=label, where=inside)
        else:
            self.formula(name, *relation)

    def formula(self, result, operator, left, right):
        backwards = {
            "add": {left: ("subtract", result, right), right: ("subtract", result, left)},
            "subtract": {left: ("add", result, right), right: ("subtract", left, result)},
            "multiply": {left: ("divide", result, right), right: ("divide", result, left)},
            "add_days": {right: ("days_between", left, result)},
        }[operator]
        for name, (how, *operands) in {**backwards, result: (operator, left, right)}.items():
            decimals = getattr(self.by_name[name].form, "decimals", None)
            rows = [] if name == result else where(name, "blank")
            self.do("derive", name, operator=how, operands=operands, decimals=decimals, where=rows)

    def solve(self):
        key = self.by_name[self.rules.key]
        self.code(key)
        valid = rf"^{re.escape(key.form.prefix)}\d{{{key.form.digits}}}$"
        self.do("delete_rows", where=where(key.name, "not_matches", valid))
        for rule in self.rules.columns:
            self.remap(rule.name, lambda text: "" if text.lower() in NOTHING else text)
            self.do("format_text", rule.name, fix_encoding=True)
        self.put_in_place()
        for rule in self.having(Choice):
            self.remap(rule.name, lambda text, form=rule.form: meaning(form, text))
        for form, repair in ((Code, self.code), (Name, self.name), (Number, self.number)):
            for rule in self.having(form):
                repair(rule)
        self.dates()
        self.do("merge_duplicates", keys=key.name)
        for rule in self.having(Text):
            if not rule.relation:
                self.text(rule)
        done = set()
        # Formulas come first, since they also restore the blank numbers that other rules read.
        for rule in sorted(self.rules.columns, key=lambda rule: not isinstance(rule.relation, Formula)):
            self.work_out(rule, done)
        for rule in self.having(Date):
            self.do("parse_dates", rule.name, formats=ISO, output=rule.form.format)
        return self.moves


def solve(table, rules):
    """The actions that clean the table."""
    return Solver(table, rules).solve()
