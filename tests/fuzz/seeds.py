"""Writes the fuzzers' first inputs into FOLDER/TARGET, from the examples, docs and tests."""

import hashlib
import re
import sys
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
STRING = rb'"((?:[^"\\\n]|\\.)+)"'


def files(*patterns: str) -> list[bytes]:
    return [path.read_bytes() for pattern in patterns for path in sorted(ROOT.glob(pattern))]


def matches(pattern: bytes, texts: Iterable[bytes]) -> list[bytes]:
    return [found for text in texts for found in re.findall(pattern, text, re.DOTALL)]


def seeds() -> dict[str, list[bytes]]:
    examples = files("examples/*.json", "tests/backend/studies/*.json")
    quoted = matches(rb'R"json\((.*?)\)json"', files("tests/**/*.?pp"))
    quoted += matches(rb"```json\n(.*?)```", files("docs/*.md"))
    strings = matches(STRING, examples + files("tests/expr/*.cpp"))
    tables = [text for text in matches(STRING, files("tests/records/*.cpp")) if rb"\n" in text]
    return {
        "expression": [text for text in strings if re.search(rb"[-+*^(<]", text)],
        "study": examples + [text for text in quoted if b'"model"' in text],
        "record": [text.decode("unicode_escape").encode("latin-1", "ignore") for text in tables],
        "strong_motion": [],
        "checkpoint": files("tests/runtime/format-*/checkpoint"),
    }


def main(corpus: Path) -> None:
    for target, inputs in seeds().items():
        (corpus / target).mkdir(parents=True, exist_ok=True)
        for data in inputs + files(f"tests/fuzz/inputs/{target}/*"):
            (corpus / target / hashlib.sha1(data).hexdigest()).write_bytes(data)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
