import { RECORD_KINDS, type RecordKind } from "../model/record.ts";
import {
  createBadSettingError,
  getBooleanSetting,
  getStringSetting,
  type Config,
} from "../model/settings.ts";
import { GsdError } from "../system/errors.ts";
import type { RecordRequest } from "./request.ts";
import { findRejectionReason } from "./validate-field.ts";

/** These fields contain ids, hashes and paths, which can look random. */
const IDENTIFIER_FIELDS = ["artifact", "session", "fingerprint"];

export interface RecordPolicy {
  observe: boolean;
  store: boolean;
  /** The kinds that are not observed. */
  deny: RecordKind[];
}

export function readRecordPolicy(config: Config): RecordPolicy {
  const denySetting = getStringSetting(config, "gsd.policy.deny") ?? "";
  const deny = (denySetting.toLowerCase().match(/[^\s,]+/g) ?? []).map((word) => {
    const kind = RECORD_KINDS.find((candidate) => candidate === word);
    if (kind) return kind;
    throw createBadSettingError(
      "gsd.policy.deny",
      denySetting,
      "a list of record kinds",
      "attempt,artifact_ref",
    );
  });
  return {
    observe: getBooleanSetting(config, "gsd.policy.observe", true),
    store: getBooleanSetting(config, "gsd.policy.store", true),
    deny,
  };
}

/**
 * Throws `policy-denied` unless `policy` allows observing and storing the record. Returns the
 * decision text to store with it.
 */
export async function enforceRecordPolicy(
  policy: RecordPolicy,
  { summary, fields }: RecordRequest,
): Promise<string> {
  if (!policy.observe) throw createDisabledError("observe", "observe", "is false");
  if (policy.deny.includes(fields.kind))
    throw createDisabledError("observe", "deny", `names ${fields.kind}`);

  const { nextAction, artifact, agent, session, fingerprint } = fields;
  const texts = { summary, "next-action": nextAction, artifact, agent, session, fingerprint };
  for (const [name, text] of Object.entries(texts)) {
    const reason = text && (await findRejectionReason(text, IDENTIFIER_FIELDS.includes(name)));
    if (!reason) continue;
    throw createDeniedError(
      "observe",
      `--${name} ${reason}`,
      "summarize the event in one short line, and reference a file with --artifact",
    );
  }

  if (!policy.store) throw createDisabledError("store", "store", "is false");
  return "observe: allow (metadata only); store: allow (local ledger)";
}

const createDisabledError = (step: string, key: string, condition: string): GsdError =>
  createDeniedError(
    step,
    `gsd.policy.${key} ${condition}`,
    `the user can allow it with \`git config --unset gsd.policy.${key}\``,
  );

const createDeniedError = (step: string, reason: string, hint: string): GsdError =>
  new GsdError({
    code: "policy-denied",
    message: `the record was denied by the ${step} policy: ${reason}`,
    hint,
  });
