import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import typescript from "typescript-eslint";

export default [
  js.configs.recommended,
  ...typescript.configs.strict,
  hooks.configs["recommended-latest"],
  {
    rules: {
      eqeqeq: "error",
      "react-hooks/exhaustive-deps": "error",
      // Names from a scene must stay text.
      "no-restricted-syntax": ["error", "[name=/^(innerHTML|outerHTML|insertAdjacentHTML|dangerouslySetInnerHTML)$/]"],
    },
  },
];
