# `./dev docs` builds this. The navigation comes from the table in README.md.
site_name: libfsm
site_dir: build/site
use_directory_urls: false
exclude_docs: /site/
strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
not_in_nav: /source/

theme:
  name: material
  font: false
  features: [content.code.copy, content.tabs.link, navigation.footer, search.highlight]

markdown_extensions:
  - tables
  - toc: { permalink: true }
  - pymdownx.highlight
  - pymdownx.superfences
  - pymdownx.tabbed: { alternate_style: true }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [bindings/python]
          options:
            filters: ["!^_", "^__(init|getitem|setitem|len|contains)__$"]
            inherited_members: true
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_if_no_docstring: true
            show_root_toc_entry: false
            show_signature_annotations: true
            show_source: false

hooks:
  - docs/site/pages.py
  - docs/site/reference.py
  - docs/site/links.py
