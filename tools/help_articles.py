"""Reads a folder of Markdown articles into passages, each short enough to be a reply."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import frontmatter
from jinja2 import StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment
from markdown_it import MarkdownIt
from yaml import YAMLError

from rules.errors import InputError
from rules.policy import policy

MAX_PASSAGE_CHARS = 900  # about what the encoder reads whole

_PLACEHOLDER = re.compile(r"\{\{\s*policy\b.*?\}\}")  # any other braces stay text
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
# As much as fits, up to the end of a paragraph, or else of a line or sentence, or else of a word.
_FITS = rf"\S.{{0,{MAX_PASSAGE_CHARS - 1}}}"
_PIECE = re.compile(rf"{_FITS}(?=\n\n|\Z)|{_FITS}(?=\n|(?<=[.!?]) )|{_FITS}(?=\s)|{_FITS}", re.DOTALL)
_jinja = SandboxedEnvironment(undefined=StrictUndefined)
_markdown = MarkdownIt().disable("inline")


@dataclass(frozen=True)
class Passage:
    title: str
    heading: str
    text: str
    source: str  # the file's name within the folder


@dataclass(frozen=True)
class Hints:
    """Questions that a section lists in comments, which customers never see."""

    asked_as: tuple[str, ...]
    near_misses: tuple[str, ...]


def read_articles(folder: Path) -> dict[Passage, Hints]:
    passages: dict[Passage, Hints] = {}
    for path in sorted(folder.rglob("*.md")):
        source = path.relative_to(folder)
        if path.is_file() and not any(part.startswith(".") for part in source.parts):
            try:
                passages.update(_passages(path.read_text(encoding="utf-8-sig"), source))
            except (OSError, TypeError, ValueError, YAMLError, TemplateError) as error:
                raise InputError(f"Fix or remove the help article {path} (UTF-8 Markdown): {error}") from None
    return passages


def _passages(article: str, source: Path) -> Iterator[tuple[Passage, Hints]]:
    about, body = frontmatter.parse(article)
    if about.get("draft"):
        return
    body = _PLACEHOLDER.sub(lambda found: _jinja.from_string(found[0]).render(policy=policy()), body)
    sections = list(_sections(body))
    top_heading = next((heading for tag, heading, _ in sections if tag == "h1"), None)
    title = str(about.get("title") or top_heading or source.stem.replace("-", " ").capitalize())
    for _, heading, text in sections:
        hints = Hints(_listed("Also asked as", text), _listed("Does not answer", text))
        for piece in _PIECE.findall(_COMMENT.sub("", text).strip()):
            yield Passage(title, heading or title, piece.strip(), source.as_posix()), hints


def _listed(label: str, text: str) -> tuple[str, ...]:
    comments = re.findall(rf"<!--\s*{label}:(.*?)-->", text, re.DOTALL | re.IGNORECASE)
    return tuple(line.strip() for comment in comments for line in comment.splitlines() if line.strip())


def _sections(body: str) -> Iterator[tuple[str, str, str]]:
    """Each heading's tag and words, and the text under it. What comes before the first has neither."""
    lines = body.split("\n")
    tag, heading, start = "", "", 0
    for token, content in pairwise(_markdown.parse(body)):
        if token.type == "heading_open" and token.map:
            yield tag, heading, "\n".join(lines[start : token.map[0]])
            tag, heading, start = token.tag, content.content, token.map[1]
    yield tag, heading, "\n".join(lines[start:])
