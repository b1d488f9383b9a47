# shellcheck shell=bash
# The part of ./dev that serves examples/web, and drives it in Chromium.

# Leaves the page, with the library's module, in build/web.
build_web_page() {
  choose_platforms . browser-wasm
  build_standalone browser-wasm >&2
  rm -rf build/web && mkdir -p build/web
  ln -s "$PWD"/examples/web/* "$PWD"/build/standalone/browser-wasm/installed/web/* build/web
}

# The argument is the port.
serve:web() {
  need_tools python3
  build_web_page
  exec python3 -u -m http.server --bind 127.0.0.1 --directory build/web "${1:-8000}"
}

# Arguments go to `node --test`.
verify:web() {
  if [[ $(missing_for browser-wasm) ]]; then
    echo "Skipped: the page needs $(missing_for browser-wasm)"
    return
  fi
  need_node_modules
  [[ -n ${CHROMIUM-} ]] || need_tools chromium
  build_web_page
  CHROMIUM=${CHROMIUM:-$(command -v chromium)} node --test "$@" tests/web/page.test.mjs
}

web_code=(examples/web/*.{js,mts,css,html} tests/web/*.mjs)

format:web() {
  need_node_modules
  prettier --log-level warn --write "${web_code[@]}"
}

lint:web() {
  need_node_modules
  prettier --log-level warn --check "${web_code[@]}"
  eslint --max-warnings 0 --config tests/visual/eslint.config.js examples/web/*.js tests/web/*.mjs
  tsc --project examples/web
  echo "Prettier, ESLint and TypeScript found nothing in examples/web"
}
