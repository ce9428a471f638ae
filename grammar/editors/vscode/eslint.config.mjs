import js from "@eslint/js";
import typescript from "typescript-eslint";

export default [
  { ignores: ["dist"] },
  js.configs.recommended,
  ...typescript.configs.strict,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
];
