import { MASK, type Finding } from "./finding.ts";
import { hasSecretCandidate } from "./prefilter.ts";
import type { ProfileName } from "./scan.ts";

export interface MaskResult {
  text: string;
  /** The kinds of secret that were masked, such as `github`. Empty if `text` is unchanged. */
  kinds: string[];
}

/** Masking shortens the text, which can move another value into the match range of a name. */
const MAX_PASS_COUNT = 4;

/** Returns the secrets in `text`. Loads the scanner only if `text` has a candidate. */
export async function findSecrets(text: string, profileName: ProfileName): Promise<Finding[]> {
  if (!hasSecretCandidate(text)) return [];
  return (await import("./scan.ts")).scanText(text, profileName);
}

/** Replaces each secret in `text` with `[masked]`. */
export async function maskSecrets(text: string): Promise<MaskResult> {
  const kinds = new Set<string>();
  for (let passCount = 0; passCount < MAX_PASS_COUNT; passCount++) {
    const findings = await findSecrets(text, "note");
    if (findings.length === 0) break;
    let [maskedText, offset] = ["", 0];
    for (const { kind, start, end } of findings) {
      maskedText += text.slice(offset, start) + MASK;
      offset = end;
      kinds.add(kind);
    }
    text = maskedText + text.slice(offset);
  }
  return { text, kinds: [...kinds] };
}
