"""MkDocs hooks that add the API reference.

Doxygen's pages are copied in. Each language also gets an index of them, which the search reads.
"""

from collections.abc import Iterator
from html import escape
from pathlib import Path
from xml.etree import ElementTree

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

DOXYGEN = Path(__file__).parents[2] / "build/reference"
LANGUAGES = {"c": "C", "cpp": "C++", "csharp": "C#"}


def on_config(config: MkDocsConfig) -> None:
    titles = {**LANGUAGES, "python": "Python"}
    pages = [{title: f"reference/{language}.md"} for language, title in titles.items()]
    entry = next(entry for entry in config.nav or [] if "API reference" in entry)
    entry["API reference"] = [{"Overview": entry["API reference"]}, *pages]


def on_files(files: Files, config: MkDocsConfig) -> None:
    python = "# Python reference\n\n::: libfsm\n"
    files.append(File.generated(config, "reference/python.md", content=python))
    for language in LANGUAGES:
        content = "\n\n".join(index(language))
        files.append(File.generated(config, f"reference/{language}.md", content=content))
        for path in (DOXYGEN / language).rglob("*.*"):
            uri = f"reference/{path.relative_to(DOXYGEN).as_posix()}"
            files.append(File.generated(config, uri, abs_src_path=str(path)))


def index(language: str) -> Iterator[str]:
    yield f"# {LANGUAGES[language]} reference"
    for compound in ElementTree.parse(DOXYGEN / f"{language}.tag").iterfind("compound"):
        kind = compound.get("kind")
        if kind not in ("class", "struct", "namespace") and (kind, language) != ("file", "c"):
            continue
        name = compound.findtext("name", "")
        name = name.replace("::", ".") if language == "csharp" else name
        yield f"## [`{name}`]({language}/{compound.findtext('filename')})"
        links: dict[str, str] = {}
        for member in compound.iterfind("member"):
            target = f"{language}/{member.findtext('anchorfile')}#{member.findtext('anchor')}"
            links.setdefault(member.findtext("name", "").partition("< ")[0], target)
        yield ", ".join(
            f'<a href="{target}"><code>{escape(name)}</code></a>'
            for name, target in sorted(links.items())
            if not name.startswith("@")  # An enum without a name.
        )
