"""MkDocs hooks that make the site's pages from Markdown that is written for a code host."""

import posixpath
import re
import textwrap
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

ROOT = Path(__file__).parents[2]
OUTER_PAGES = {"README.md": "index.md", "CHANGELOG.md": "changelog.md"}
LANGUAGES = {".abi": "xml", ".scxml": "xml", ".txt": "text", ".yml": "yaml", "": "text"}

LINK = re.compile(r"(?<=\]\()(?!\w+:)[^)#\s]+")
CODE = re.compile(r"(^ *```.*?^ *```$|(?<!`)`[^`\n]+`)", re.MULTILINE | re.DOTALL)
TAB = re.compile(r"^\*\*(C|C\+\+|C#|Python)\*\*\n<!-- from: \S+ -->\n(```.*?^```)$", re.M | re.S)


def on_config(config: MkDocsConfig) -> None:
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    listed = re.findall(r"^\| \[(.+?)\]\(docs/(\S+\.md)\) \|", readme, re.MULTILINE)
    pages = [("Home", "index.md"), *listed, ("Changelog", "changelog.md")]
    config.nav = [{title: page} for title, page in pages]


def on_files(files: Files, config: MkDocsConfig) -> None:
    """Adds the pages from outside docs/, and one for each source file that a page links to."""
    for path, uri in OUTER_PAGES.items():
        files.append(File.generated(config, uri, abs_src_path=str(ROOT / path)))
    linked = {
        resolve(link, page.src_uri)
        for page in files.documentation_pages()
        for link in LINK.findall(page.content_string)
    }
    linked |= {f"{path}/{child.name}" for path in linked for child in (ROOT / path).glob("*")}
    for path in sorted(linked):
        if uri_of(path).startswith("source/") and (ROOT / path).exists():
            files.append(File.generated(config, uri_of(path), content=listing(path)))


def on_page_markdown(markdown: str, page: Page, config: MkDocsConfig, files: Files) -> str:
    uri = page.file.src_uri
    if uri.startswith("source/"):
        return markdown

    def relink(link: re.Match[str]) -> str:
        return posixpath.relpath(uri_of(resolve(link[0], uri)), posixpath.dirname(uri) or ".")

    pieces = CODE.split(markdown)
    pieces[::2] = [LINK.sub(relink, prose) for prose in pieces[::2]]
    markdown = "".join(pieces)
    # Python-Markdown drops the # that ends a heading, and keeps the \ of \| in a table's code.
    markdown = re.sub(r"(?m)^(#+ .*C)#$", r"\1&#35;", markdown)
    markdown = re.sub(r"(?m)^\|.*", lambda row: row[0].replace(r"\|", "|"), markdown)
    return TAB.sub(lambda tab: f'=== "{tab[1]}"\n\n{textwrap.indent(tab[2], "    ")}', markdown)


def resolve(link: str, uri: str) -> str:
    """The path, from the repository's root, that a link on the page `uri` names."""
    folder = "" if uri in OUTER_PAGES.values() else posixpath.dirname(f"docs/{uri}")
    return posixpath.normpath(posixpath.join(folder, link))


def uri_of(path: str) -> str:
    if path.startswith("docs/"):
        return path.removeprefix("docs/")
    # MkDocs leaves out folders whose names begin with a dot.
    return OUTER_PAGES.get(path, f"source/{path.removeprefix('.')}.md")


def listing(path: str) -> str:
    """The page that shows a file, or the names in a folder."""
    file = ROOT / path
    if file.is_dir():
        names = (child.name for child in sorted(file.iterdir()))
        body = "\n".join(f"- [{name}]({file.name}/{name}.md)" for name in names)
    else:
        language = LANGUAGES.get(file.suffix, file.suffix[1:])
        body = f"````{language}\n{file.read_text(encoding='utf-8')}\n````"
    return f"---\nsearch:\n  exclude: true\n---\n# {path}\n\n{body}\n"
