# shellcheck shell=bash
# The part of ./dev that gives diagrams to Graphviz and Mermaid, and drives the trace viewer.

page_code=(src/inspect/viewer/*.{js,ts,css} tests/visual/*.js)

need_node_modules() {
  need_tools node:nodejs npm
  [[ tests/visual/node_modules/.package-lock.json -nt tests/visual/package-lock.json ]] ||
    npm ci --prefix tests/visual --ignore-scripts --no-audit --no-fund >/dev/null
  PATH=$PWD/tests/visual/node_modules/.bin:$PATH
}

# A live run is played in Python.
prepare_browser() {
  need_node_modules
  [[ -n ${CHROMIUM-} ]] || need_tools chromium
  need_python numpy
  use_checkout
  build_command
  export FSM_COMMAND=$PWD/build/dev/bin/fsm CHROMIUM=${CHROMIUM:-$(command -v chromium)}
  export PYTHON=${python:?}
}

# Arguments go to `node --test`.
test:visual() {
  need_tools dot:graphviz
  prepare_browser
  node --test "$@" tests/visual/*.test.js
}

bench:viewer() {
  prepare_browser
  node tests/visual/bench.js
}

format:viewer() {
  need_node_modules
  prettier --log-level warn --write "${page_code[@]}"
}

lint:viewer() {
  need_node_modules
  prettier --log-level warn --check "${page_code[@]}"
  eslint --max-warnings 0 --config tests/visual/eslint.config.js src/inspect/viewer tests/visual/*.js
  tsc --project src/inspect/viewer
  echo "Prettier, ESLint and TypeScript found nothing"
}
