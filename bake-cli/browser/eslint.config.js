// Patterns are relative to `bake-cli`, where `npm run lint` starts ESLint.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ["browser/**"], languageOptions: { globals: globals.node } },
  {
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-eval": "error",
      "max-lines": ["error", 400],
      // Users' names must never be parsed as markup.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
      // `page/mod.rs` joins the modules by dropping the lines that start with `import`.
      "no-restricted-syntax": [
        "error",
        {
          selector: "ImportDeclaration[source.value=/^\\./]:has(ImportSpecifier[loc.start.column=2])",
          message: "Keep an import on one line.",
        },
      ],
    },
  },
];
