"""From a formula's text to its terms. Formulaic expands the operators; nothing is evaluated."""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from keyword import iskeyword
from typing import Any

import numpy as np
from formulaic.errors import FormulaicError
from formulaic.parser import DefaultFormulaParser

from periolens.errors import InputError

FUNCTIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "log": np.log,
    "log10": np.log10,
    "log1p": np.log1p,
    "sqrt": np.sqrt,
}
MAX_CHARACTERS = 4000
MAX_TERMS = 5000
_BACKTICKED = re.compile(r"`([^`]*)`")


@dataclass(frozen=True)
class Factor:
    """One column of the table, and what the formula does to it."""

    column: str
    function: str | None = None
    power: int = 1
    is_category: bool = False
    reference: str | None = None
    is_offset: bool = False

    @property
    def name(self) -> str:
        name = f"{self.function}({self.column})" if self.function else self.column
        return name if self.power == 1 else f"{name}^{self.power}"


Term = tuple[Factor, ...]
"""A product of factors. The empty one is the intercept."""


def write_formula(
    outcome: str, predictors: list[str], *, references: dict[str, str], exposure: str | None = None
) -> str:
    """A formula of main effects, for columns that were picked from a list."""
    terms = [
        f"C({quote(name)}, {references[name]!r})" if name in references else quote(name)
        for name in predictors
    ]
    offset = [f"offset(log({quote(exposure)}))"] if exposure else []
    return f"{quote(outcome)} ~ {' + '.join(terms + offset)}"


def quote(column: str) -> str:
    """A column's name as a formula must write it."""
    return column if column.isidentifier() and not iskeyword(column) else f"`{column}`"


def parse_formula(text: str) -> tuple[str, list[list[Term]]]:
    """The outcome's column, and the terms of each part between bars, simplest first."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The formula is longer than {MAX_CHARACTERS:,} characters.")
    parser = DefaultFormulaParser()
    try:
        too_many = _most_terms(parser.get_ast(text)) > MAX_TERMS
        sides = None if too_many else parser.get_terms(text)
    except (FormulaicError, SyntaxError, ValueError, LookupError, TypeError, RecursionError):
        raise _unreadable(text) from None
    if sides is None:
        raise InputError("The formula has too many interactions. Write out those that you need.")
    if "lhs" not in sides or isinstance(sides.lhs, tuple):
        raise _unreadable(text)
    outcome = [factor for term in sides.lhs for factor in term.factors]
    if len(outcome) != 1 or outcome[0].eval_method.value != "lookup":
        raise InputError("The left of the ~ must be the name of one column, the outcome.")
    parts = sides.rhs if isinstance(sides.rhs, tuple) else (sides.rhs,)
    return outcome[0].expr, [sorted(map(_term, part), key=len) for part in parts]


def _unreadable(text: str) -> InputError:
    return InputError(
        f"The formula {text!r} cannot be read. Write it like 'outcome ~ a + b + a:b', "
        "with `backticks` round a name that has spaces or signs."
    )


def _most_terms(node: Any) -> int:
    """A ceiling on the terms that a formula expands to, found without expanding it."""
    if not hasattr(node, "operator"):
        return 1
    sizes = [_most_terms(argument) for argument in node.args]
    if node.operator.symbol in ("**", "^"):
        return int(max(sizes[0], 2) ** min(int(str(node.args[1])), 20))
    if node.operator.symbol in ("*", "/", "in"):
        return min(sizes[0] * sizes[1] + sum(sizes), MAX_TERMS + 1)
    return sizes[0] * sizes[1] if node.operator.symbol == ":" else sum(sizes)


def _term(term: Any) -> Term:
    if str(term) == "1":
        return ()
    factors = tuple(
        Factor(factor.expr) if factor.eval_method.value == "lookup" else _call(factor.expr)
        for factor in term.factors
    )
    if len(factors) > 1 and any(factor.is_offset for factor in factors):
        raise InputError("An offset cannot be part of an interaction. Add it with +.")
    return factors


def _call(text: str) -> Factor:
    """Read one of the few calls that a formula may hold."""
    columns = {f"_quoted_{i}": name for i, name in enumerate(_BACKTICKED.findall(text))}
    aliases = iter(columns)
    try:
        code = _BACKTICKED.sub(lambda _: next(aliases), text)
        factor = _factor(ast.parse(code.strip(), mode="eval").body)
    except (SyntaxError, ValueError):
        raise InputError(
            f"A formula cannot hold {text!r}. It may use column names, + - : * and these: "
            f"{', '.join(f'{name}(x)' for name in FUNCTIONS)}, I(x**2), offset(log(x)), "
            "C(x) for a category, and C(x, 'control') to name its reference level."
        ) from None
    return replace(factor, column=columns.get(factor.column, factor.column))


def _factor(node: ast.expr) -> Factor:
    match node:
        case ast.Call(ast.Name("C"), [ast.Name(column)], []):
            return Factor(column, is_category=True)
        case ast.Call(
            ast.Name("C"),
            [
                ast.Name(column),
                ast.Constant(level)
                | ast.Call(ast.Name("Treatment"), [ast.Constant(level)], [])
                | ast.Call(
                    ast.Name("Treatment"), [], [ast.keyword("reference", ast.Constant(level))]
                ),
            ],
            [],
        ):
            return Factor(column, is_category=True, reference=str(level))
        case ast.Call(ast.Name("offset"), [inner], []):
            return replace(_number(inner), is_offset=True)
        case ast.Call(ast.Name("I"), [ast.BinOp(inner, ast.Pow(), ast.Constant(int(power)))], []):
            if 2 <= power <= 9:
                return replace(_number(inner), power=power)
    return _number(node)


def _number(node: ast.expr) -> Factor:
    match node:
        case ast.Name(column):
            return Factor(column)
        case ast.Call(
            ast.Name(function) | ast.Attribute(ast.Name("np"), function), [ast.Name(column)], []
        ) if function in FUNCTIONS:
            return Factor(column, function)
    raise ValueError("not an allowed call")
