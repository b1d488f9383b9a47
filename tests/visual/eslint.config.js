// For the viewer's page and for these tests. It is run from the repository's root.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, dagre: "readonly", mermaid: "readonly" } },
    rules: { eqeqeq: "error", "no-shadow": "error", "prefer-const": "error" },
  },
  {
    files: ["src/**"],
    rules: {
      // Users' text must stay text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
  {
    files: ["tests/**"],
    languageOptions: { globals: globals.node },
    rules: { "no-shadow": "off" },
  },
];
