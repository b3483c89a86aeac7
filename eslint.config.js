import js from "@eslint/js";
import globals from "globals";

const page = ["crates/net/viewer/{viewer,draw,cells,panel}.js"];
const client = ["crates/net/viewer/client.js"];

export default [
  { ignores: ["**/target/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" } },
  { ignores: [...page, ...client], languageOptions: { globals: globals.nodeBuiltin } },
  // Only what both have, which keeps the DOM out of it.
  { files: client, languageOptions: { globals: globals["shared-node-browser"] } },
  {
    files: page,
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Text from the server must stay text.",
        })),
      ],
    },
  },
];
