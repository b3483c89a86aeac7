import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

const page = [
  "crates/net/viewer/{viewer,draw,cells,panel,controls,pointer,transport}.js",
  "bindings/js/examples/**/*.js",
  "examples/arena/page/*.js",
];
const client = ["crates/net/viewer/client.js"];

export default [
  { ignores: ["**/target/", "**/dist/", "bindings/js/generated/", "bindings/js/src/client.js"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" } },
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ["**/*.ts"] })),
  { files: ["bindings/js/**/*.js"], rules: { "no-unused-vars": ["error", { ignoreRestSiblings: true }] } },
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
