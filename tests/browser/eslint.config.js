// Paths are from the project's root, where scripts/test-browser and scripts/lint run ESLint.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    rules: {
      curly: "error",
      eqeqeq: "error",
      "max-lines-per-function": ["error", 100],
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    files: ["harness/report/web/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      // Names come from users' files, and must never be parsed as markup.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
      // What joins the modules into a page (report/html/page.cpp) knows one form of import.
      "no-restricted-syntax": [
        "error",
        "ImportDefaultSpecifier",
        "ImportNamespaceSpecifier",
        "ImportExpression",
        "ExportDefaultDeclaration",
      ],
      "object-curly-newline": ["error", { ImportDeclaration: "never" }],
    },
  },
  {
    files: ["tests/browser/*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
  {
    files: ["tests/engines/js/*.js"],
    languageOptions: { globals: globals.node },
  },
];
