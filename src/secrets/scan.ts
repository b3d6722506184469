import { findCommandArguments } from "./commands.ts";
import { Strength, type Finding, type ScanProfile } from "./finding.ts";
import { findKnownFormats } from "./formats.ts";
import { findHttpSecrets } from "./http.ts";
import { findNamedValues } from "./named-values.ts";
import { findPrivateKeys } from "./private-keys.ts";
import { findRandomTokens } from "./random-tokens.ts";
import { findSecretsInSentences } from "./sentences.ts";

export const PROFILES = {
  /** Text that a person or an agent typed, where a false positive costs one word. */
  note: { minStrength: Strength.literal, reportsBareTokens: true },
  /** The text fields of a record. */
  record: { minStrength: Strength.literal, reportsBareTokens: true, reportsShortValues: true },
  /** A field that is expected to be opaque, such as a session id. */
  identifier: { minStrength: Strength.literal, ignoresAmbiguousNames: true },
  /** A file whose purpose is to hold secrets, such as `.env`. */
  credentials: { minStrength: Strength.literal, reportsBareTokens: true, reportsShortValues: true },
  /** Markdown, such as a plan. */
  document: { minStrength: Strength.strong, reportsBareTokens: true },
  /** Configuration, scripts and any other text. */
  text: { minStrength: Strength.strong },
  source: { minStrength: Strength.strong, requiresQuotes: true },
  /** Tests, templates, translations and generated files, which are full of invented passwords. */
  sampleText: { minStrength: Strength.random },
  sampleSource: { minStrength: Strength.random, requiresQuotes: true },
} satisfies Record<string, ScanProfile>;
export type ProfileName = keyof typeof PROFILES;

/**
 * Ordered from most to least specific. Of overlapping findings, the earliest detector determines
 * `kind`.
 */
const DETECTORS = [
  findPrivateKeys,
  findKnownFormats,
  findHttpSecrets,
  findCommandArguments,
  findNamedValues,
  findSecretsInSentences,
  findRandomTokens,
];

/** V8's regular expressions overflow their stack on a token of several megabytes. */
const CHUNK_LENGTH = 512 * 1024;
/** The context on each side of a chunk, which holds the rest of a secret that starts in it. */
const OVERLAP_LENGTH = 32 * 1024;

function* runDetectors(text: string, profile: ScanProfile): Generator<Finding & { rank: number }> {
  for (let chunkStart = 0; chunkStart < text.length; chunkStart += CHUNK_LENGTH) {
    const offset = Math.max(0, chunkStart - OVERLAP_LENGTH);
    const window = text.slice(offset, chunkStart + CHUNK_LENGTH + OVERLAP_LENGTH);
    for (const [rank, detect] of DETECTORS.entries()) {
      for (const { kind, start, end } of detect(window, profile)) {
        const isInChunk =
          offset + start >= chunkStart && offset + start < chunkStart + CHUNK_LENGTH;
        if (isInChunk) yield { kind, rank, start: offset + start, end: offset + end };
      }
    }
  }
}

/** Returns the secrets in `text`, in order. Overlapping findings are merged into one. */
export function scanText(text: string, profileName: ProfileName): Finding[] {
  const findings = [...runDetectors(text, PROFILES[profileName])];
  findings.sort((left, right) => left.start - right.start);

  const mergedFindings: typeof findings = [];
  for (const finding of findings) {
    const previousFinding = mergedFindings.at(-1);
    if (!previousFinding || finding.start >= previousFinding.end) {
      mergedFindings.push(finding);
      continue;
    }
    previousFinding.end = Math.max(previousFinding.end, finding.end);
    if (finding.rank < previousFinding.rank)
      [previousFinding.kind, previousFinding.rank] = [finding.kind, finding.rank];
  }
  return mergedFindings;
}
