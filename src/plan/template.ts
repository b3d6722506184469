import { readFileSync } from "node:fs";
import { join } from "node:path";
import { hasFile, resolvePathCase, type PlanFiles } from "./files.ts";
import { splitLines } from "./markdown.ts";

interface TemplateSource {
  packageDir: string;
  files: PlanFiles;
  /** The template is `.gsd/prompts/<name>.md`, or else the package's `prompts/<name>.md`. */
  name: string;
  /** The names of the values to append if the template has no placeholder for them. */
  required?: string[];
}

const PLACEHOLDER_PATTERN = /\{\{ *(\w+) *\}\}/g;

/**
 * Replaces each `{{name}}` with its value in a single pass, so values are never expanded. Unknown
 * placeholders are kept, and paragraphs that become empty are dropped.
 */
export function fillTemplate(source: TemplateSource, values: Record<string, string>): string {
  const template = splitLines(readTemplate(source)).join("\n").trim();
  const valuesByName = new Map(
    Object.entries(values).map(([name, value]) => [name.toLowerCase(), value]),
  );
  const usedNames = new Set(
    [...template.matchAll(PLACEHOLDER_PATTERN)].map(([, name]) => name?.toLowerCase()),
  );
  const appendedValues = (source.required ?? ["overrides"])
    .filter((name) => !usedNames.has(name.toLowerCase()))
    .map((name) => values[name] ?? "");
  const paragraphs = template
    .split("\n\n")
    .map((text) =>
      text.replace(
        PLACEHOLDER_PATTERN,
        (placeholder, name) => valuesByName.get(name.toLowerCase()) ?? placeholder,
      ),
    );
  return `${[...paragraphs, ...appendedValues].filter(Boolean).join("\n\n")}\n`;
}

function readTemplate({ packageDir, files, name }: TemplateSource): string {
  const path = resolvePathCase(files, "", "prompts", `${name}.md`);
  const customTemplate = hasFile(files, path) ? files.read(path) : undefined;
  return customTemplate?.trim()
    ? customTemplate
    : readFileSync(join(packageDir, "prompts", `${name}.md`), "utf8");
}
