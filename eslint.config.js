import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import ts from "typescript-eslint";

const PRINTING_DIRECTORIES = ["bin", "cli", "commands", "terminal"];

export default defineConfig(
  { ignores: ["dist", "fixtures"] },
  js.configs.recommended,
  ts.configs.strict,
  {
    files: ["src/**"],
    rules: {
      eqeqeq: "error",
      "@typescript-eslint/consistent-type-imports": [
        "error",
        { fixStyle: "inline-type-imports", disallowTypeAnnotations: false },
      ],
      "@typescript-eslint/no-import-type-side-effects": "error",
      "no-duplicate-imports": "error",
      "no-console": "error",
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
    },
  },
  {
    files: ["src/**"],
    ignores: ["src/system/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector:
            ":matches(Literal[value=/^(SIG[A-Z]+|.bin.sh)$/], Identifier[name=/^(openSync|getuid)$/])",
          message: "Only src/system uses the shell, signals, descriptors or user ids.",
        },
      ],
    },
  },
  {
    files: ["test/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector:
            "ExpressionStatement > CallExpression:matches([callee.name=assertProperty], [callee.property.name=assert])",
          message: "A property that is not awaited fails no test.",
        },
      ],
    },
  },
  {
    files: ["src/**"],
    ignores: PRINTING_DIRECTORIES.map((directory) => `src/${directory}/**`),
    rules: {
      "no-restricted-properties": [
        "error",
        ...["stdout", "stderr"].map((property) => ({
          object: "process",
          property,
          message: `Only ${PRINTING_DIRECTORIES.join(", ")} may print.`,
        })),
      ],
    },
  },
);
