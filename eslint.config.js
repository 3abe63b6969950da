import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target", "runs"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": ["error", { destructuring: "all" }] } },
  { files: ["crates/bt-lab/web/**"], languageOptions: { globals: globals.browser } },
  { files: ["crates/bt-lab/tests/browser/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
