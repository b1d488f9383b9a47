# shellcheck shell=bash
# The manual's part of ./dev.

record:pictures() {
  need_tools dot:graphviz
  need_python numpy matplotlib
  use_checkout
  "${python:?}" bindings/python/tests/test_tutorial_pictures.py >/dev/null
  "$python" docs/site/speed_chart.py
}

# run_doxygen FOLDER TITLE SETTING...
run_doxygen() {
  printf '%s\n' "@INCLUDE = docs/site/Doxyfile" "HTML_OUTPUT = $1" \
    "PROJECT_NAME = \"libfsm for $2\"" "GENERATE_TAGFILE = build/reference/$1.tag" "${@:3}" |
    doxygen -
}

# Builds the manual and the API reference into build/site. A warning or a dead link fails it.
docs:site() {
  need_tools doxygen
  need_python material mkdocstrings_handlers ruff
  rm -rf build/reference && mkdir -p build/reference
  run_doxygen c C "INPUT = include/fsm/fsm.h" "OPTIMIZE_OUTPUT_FOR_C = YES"
  run_doxygen cpp C++ "INPUT = include/fsm" "FILE_PATTERNS = *.hpp"
  run_doxygen csharp 'C#' "INPUT = bindings/csharp/Runtime bindings/csharp/Unity/Components" \
    "EXCLUDE = bindings/csharp/Runtime/Interop" "OPTIMIZE_OUTPUT_JAVA = YES" "SHOW_FILES = NO"
  # Doxygen links to a class's nested classes even if all are private, and so not shown.
  sed -i '/^<a href="#nested-classes">/d' build/reference/*/class*.html
  # The theme would print a notice about a version of MkDocs that it does not install.
  NO_MKDOCS_2_WARNING=1 "${python:?}" -m mkdocs build
}

verify:docs() { docs:site; }
