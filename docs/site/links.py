"""An MkDocs hook that finds dead links in the built site. MkDocs itself sees only Markdown's."""

import logging
import re
from html import unescape
from pathlib import Path
from urllib.parse import unquote, urlsplit

from mkdocs.config.defaults import MkDocsConfig

log = logging.getLogger("mkdocs.hooks.links")


def on_post_build(config: MkDocsConfig) -> None:
    site = Path(config.site_dir).resolve()
    pages = {page: page.read_text(encoding="utf-8") for page in site.rglob("*.html")}
    anchors = {page: set(attributes("id|name", html)) for page, html in pages.items()}
    for page, html in pages.items():
        for link in sorted(set(attributes("href|src", html))):
            url = urlsplit(link)
            if url.scheme or url.path.startswith("/"):
                continue
            target = (page.parent / unquote(url.path)).resolve() if url.path else page
            anchor = unquote(url.fragment)
            if not target.exists() or (anchor and anchor not in anchors.get(target, ())):
                log.warning("%s has a dead link to %s", page.relative_to(site), link)


def attributes(names: str, html: str) -> list[str]:
    tags = "".join(re.findall(r"<\w[^>]*>", html))
    return [unescape(value) for value in re.findall(rf'\s(?:{names})="([^"]*)"', tags)]
