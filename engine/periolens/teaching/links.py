"""A simulated set as a short token for a link. It holds the recipe, and so no chart or answer.

The recipe is scrambled so that nobody reads the classes off a link. That is not encryption.
"""

import base64
import hashlib
import struct
from urllib.parse import parse_qs, urlsplit

from periolens.errors import InputError
from periolens.teaching.practice import DIFFICULTIES
from periolens.teaching.sets import CaseSet, Recipe, simulated_set
from periolens.teaching.tasks import TASKS

PARAMETER = "set"
VERSION = 1
# Seed, task, topics as bits, difficulty, number of cases, feedback, the set's code.
_RECIPE = struct.Struct(">I4B?4s")
_CHECK_BYTES = 7  # With the recipe, 20 bytes: base 32 needs no padding.
_LONGEST_LINK = 2_000
_DAMAGED = "This link is damaged or cut short. Copy the whole of it, or ask your lecturer again."


def token_of(case_set: CaseSet) -> str | None:
    """None for a set from a file, whose charts do not fit in a link."""
    if (recipe := case_set.recipe) is None:
        return None
    topics = list(TASKS[recipe.task].topics)
    packed = _RECIPE.pack(
        recipe.seed,
        list(TASKS).index(recipe.task),
        sum(1 << topics.index(topic) for topic in recipe.topics),
        DIFFICULTIES.index(recipe.difficulty),
        recipe.n_cases,
        recipe.gives_feedback,
        bytes.fromhex(case_set.code),
    )
    check = _check(packed)
    # Lower-case letters and digits survive chat programs and being typed from a slide.
    return f"{VERSION}-{base64.b32encode(check + _scrambled(packed, check)).decode().lower()}"


def token_in(link: str) -> str:
    """The token of a pasted link, or the text itself if it is a bare token."""
    text = link.strip()[:_LONGEST_LINK]
    return parse_qs(urlsplit("?" + text.partition("?")[2]).query).get(PARAMETER, [text])[0]


def open_token(token: str) -> CaseSet:
    """The very cases that the lecturer saw, or an `InputError`."""
    seed, task, bits, difficulty, n_cases, gives_feedback, code = _RECIPE.unpack(_unpacked(token))
    if task >= len(TASKS) or difficulty >= len(DIFFICULTIES):
        raise InputError(_DAMAGED)
    chosen = list(TASKS.values())[task]
    topics = tuple(topic for bit, topic in enumerate(chosen.topics) if bits >> bit & 1)
    recipe = Recipe(chosen.name, topics, DIFFICULTIES[difficulty], n_cases, seed, gives_feedback)
    case_set = simulated_set(recipe)
    if case_set.code != code.hex():
        raise InputError(
            "This set was made with another version of the model, and would show different cases "
            "here. Use the lecturer's version of Periolens, or ask for a new link."
        )
    return case_set


def _unpacked(token: str) -> bytes:
    version, _, body = token[:_LONGEST_LINK].partition("-")
    if body and version.isascii() and version.isdecimal() and int(version) > VERSION:
        raise InputError("This link is from a newer version of Periolens. Update Periolens.")
    try:
        data = base64.b32decode(body, casefold=True)
    except ValueError:
        raise InputError(_DAMAGED) from None
    check = data[:_CHECK_BYTES]
    packed = _scrambled(data[_CHECK_BYTES:], check)
    if version != str(VERSION) or len(packed) != _RECIPE.size or check != _check(packed):
        raise InputError(_DAMAGED)
    return packed


def _check(packed: bytes) -> bytes:
    return hashlib.sha256(packed).digest()[:_CHECK_BYTES]


def _scrambled(data: bytes, check: bytes) -> bytes:
    """Its own inverse."""
    mask = hashlib.shake_128(check).digest(len(data))
    return bytes(one ^ other for one, other in zip(data, mask, strict=True))
