import { readFileSync } from "node:fs";

// A template marks each secret as «…», and writes generated text as ‹alphabet:length› or ‹generator›.

const [LOWER, DIGITS] = ["abcdefghijklmnopqrstuvwxyz", "0123456789"];
const UPPER = LOWER.toUpperCase();
const ALPHABETS = {
  b62: LOWER + UPPER + DIGITS,
  b64: `${LOWER}${UPPER}${DIGITS}+/`,
  url: `${LOWER}${UPPER}${DIGITS}-_`,
  b36: LOWER + DIGITS,
  B36: UPPER + DIGITS,
  B32: `${UPPER}234567`,
  ulid: `${DIGITS}ABCDEFGHJKMNPQRSTVWXYZ`,
  hex: `${DIGITS}abcdef`,
  HEX: `${DIGITS}ABCDEF`,
  alpha: LOWER + UPPER,
  lower: LOWER,
  num: DIGITS,
  sym: `${LOWER}${UPPER}${DIGITS}!@#$%^&*`,
};
const WORDS = "falcon maple harbor violet copper meadow tundra walnut ember quartz otter".split(
  " ",
);

/** Returns a function that expands templates with a Park-Miller generator, started from `seed`. */
export function createExpander(seed: number) {
  let state = (seed * 7919) % 2147483647 || 1;
  const pickItem = (items) => items[(state = (state * 48271) % 2147483647) % items.length];
  const generateText = (alphabet, length) =>
    Array.from({ length }, () => pickItem(ALPHABETS[alphabet])).join("");
  const generators = {
    uuid: () => [8, 4, 4, 4, 12].map((length) => generateText("hex", length)).join("-"),
    word: () => pickItem(WORDS),
    Word: () => pickItem(WORDS).replace(/./, (letter) => letter.toUpperCase()),
    basic: () => btoa(`deploy:${generateText("b62", 11)}`),
    jwt: () =>
      `eyJ${generateText("url", 33)}.eyJ${generateText("url", 80)}.${generateText("url", 43)}`,
  };
  return (template: string): { text: string; secrets: string[] } => {
    const markedText = template
      .replaceAll("⏎", "\n")
      .replace(/‹(\w+)(?::(\d+))?›/g, (_, name, length) =>
        length ? generateText(name, Number(length)) : generators[name](),
      );
    const secrets = Array.from(markedText.matchAll(/«([^»]*)»/g), (match) => match[1]);
    return { text: markedText.replace(/[«»]/g, ""), secrets };
  };
}

/** Returns the templates of `samples/<name>.txt`, one for each line. */
export const readTemplates = (name: string): string[] =>
  readFileSync(new URL(`samples/${name}.txt`, import.meta.url), "utf8")
    .split("\n")
    .filter(Boolean);

/** Returns true if `maskedText` keeps 5 consecutive characters of a secret that `text` has nowhere else. */
export function hasLeak({ text, secrets }, maskedText: string): boolean {
  const publicText = secrets.reduce((rest, secret) => rest.replace(secret, " "), text) + "[masked]";
  return secrets.some((secret) => {
    const size = Math.min(5, secret.length);
    const fragments = Array.from({ length: secret.length - size + 1 }, (_, index) =>
      secret.slice(index, index + size),
    );
    return fragments.some((part) => maskedText.includes(part) && !publicText.includes(part));
  });
}
