# shellcheck shell=bash
# The part of ./dev that gives diagrams to Graphviz and Mermaid, and drives the trace viewer.

# Arguments go to `node --test`.
test:visual() {
  need_tools dot:graphviz node:nodejs npm
  [[ -n ${CHROMIUM-} ]] || need_tools chromium
  configure
  cmake --build --preset dev --target fsm_command
  export FSM_COMMAND=$PWD/build/dev/bin/fsm CHROMIUM=${CHROMIUM:-$(command -v chromium)}
  cd tests/visual || return
  [[ node_modules/.package-lock.json -nt package-lock.json ]] ||
    npm ci --ignore-scripts --no-audit --no-fund >/dev/null
  node --test "$@" ./*.test.js
}
