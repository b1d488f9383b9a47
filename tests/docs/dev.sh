# shellcheck shell=bash
# The manual's part of ./dev.

record:pictures() {
  need_tools dot:graphviz
  need_python numpy
  use_checkout
  "${python:?}" bindings/python/tests/test_tutorial_pictures.py >/dev/null
}
