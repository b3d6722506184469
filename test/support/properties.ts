import * as fc from "fast-check";

/** `npm run fuzz` sets both variables, for more runs and a new seed each time. */
const RUN_COUNT_MULTIPLIER = Number(process.env.GSD_FUZZ ?? 1);
const SEED = Number(process.env.GSD_SEED ?? 2025);

export const getPropertyOptions = (baseRunCount) => ({
  seed: SEED,
  numRuns: Math.ceil(baseRunCount * RUN_COUNT_MULTIPLIER),
});

/** The mocha timeout of a property test that starts processes. It scales with the run count. */
export const PROPERTY_TIMEOUT_MS = 600_000 * Math.max(1, RUN_COUNT_MULTIPLIER);

/** Asserts a property. `args` are arbitraries, followed by a predicate over their values. */
export const assertProperty = (...args) => fc.assert(fc.property(...args), getPropertyOptions(300));

const SYNTAX_FRAGMENTS = [
  ...["### CAP-0000000b", "## Override: 2025-01-15", "#### History", "### ", "#", "---", "```"],
  ...["**Text:** ", "**Change:** ", "**Captured:** ", "**Status:** resolved", "**Scope:** "],
  ...["**Applied-at:** ", "**", "*", ":**", "**:", "- ", "<!--", "-->", "&#x002A;", "&", "$&"],
  ...["\n", "\n", "\n\n", "\r", "\r\n", " ", "\t", "\0", "\u001b", "\u0085", "\u2028", "\ufeff"],
];

/** Generates non-empty text that consists mostly of entry file syntax and control characters. */
export const syntaxTextArbitrary = fc
  .array(
    fc.oneof(
      { arbitrary: fc.constantFrom(...SYNTAX_FRAGMENTS), weight: 4 },
      fc.string({ unit: "binary", minLength: 1, maxLength: 3 }),
    ),
    { minLength: 1, maxLength: 10 },
  )
  .map((parts) => parts.join(""));
