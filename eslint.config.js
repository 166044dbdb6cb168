import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/target/", "wwm-out/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" },
  },
  {
    files: ["**/tests/**", "benches/**", "scripts/**", "eslint.config.js"],
    languageOptions: { globals: globals.node },
  },
];
