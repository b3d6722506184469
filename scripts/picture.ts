import { rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { quoteShellWord } from "../src/system/text.ts";
import { createDemoRepository } from "./demo-repository.ts";

/* Runs a short session in a pseudo-terminal, and renders its output as docs/session.svg. */

const SESSION_COMMANDS = [
  "git gsd capture the list endpoint needs pagination",
  "git gsd capture FYI staging is wiped on Sundays",
  "git commit -q --allow-empty -m 'Add the route'",
  "git gsd triage --yes",
  "git gsd steer use GraphQL",
  "git gsd",
];

const [COLUMN_COUNT, CELL_WIDTH_PX, LINE_HEIGHT_PX, MARGIN_PX] = [84, 8.4, 19, 16];
/** SVG attributes by ANSI SGR code. */
const STYLES: Record<string, string> = {
  1: 'font-weight="bold"',
  2: 'fill="#8b949e"',
  31: 'fill="#ff7b72"',
  32: 'fill="#7ee787"',
  33: 'fill="#e3b341"',
};

const escapeXml = (text: string): string =>
  text.replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`);

const renderSpans = (line: string): string =>
  line
    .split("\u001b[")
    .map((part, index) => {
      const [, code = "", text = part] = index > 0 ? (/^(\d+)m(.*)/.exec(part) ?? []) : [];
      return STYLES[code] ? `<tspan ${STYLES[code]}>${escapeXml(text)}</tspan>` : escapeXml(text);
    })
    .join("");

const { repo, run } = createDemoRepository();
run("git gsd init --no-agent-files", "pipe");
const lines = SESSION_COMMANDS.flatMap((command) => {
  const output = run(
    `script -qec ${quoteShellWord(`stty cols ${COLUMN_COUNT}; ${command}`)} /dev/null`,
    "pipe",
  );
  return [`\u001b[1m$ ${command}`, ...output.trimEnd().split("\r\n")];
}).flatMap((line) =>
  line.includes("\u001b") ? line : (line.match(new RegExp(`.{1,${COLUMN_COUNT}}`, "g")) ?? []),
);
rmSync(dirname(repo), { recursive: true });

const [width, height] = [
  Math.ceil(COLUMN_COUNT * CELL_WIDTH_PX) + 2 * MARGIN_PX,
  lines.length * LINE_HEIGHT_PX + 2 * MARGIN_PX,
];
const textElements = lines.map(
  (line, index) =>
    `<text x="${MARGIN_PX}" y="${MARGIN_PX + 14 + index * LINE_HEIGHT_PX}" xml:space="preserve">${renderSpans(line)}</text>`,
);
writeFileSync(
  "docs/session.svg",
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="Menlo, 'DejaVu Sans Mono', monospace" font-size="14" fill="#e6edf3">
<rect width="100%" height="100%" rx="8" fill="#0d1117"/>
${textElements.join("\n")}
</svg>
`,
);
