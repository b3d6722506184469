import fnv1a from "@sindresorhus/fnv1a";
import { ENTRY_TYPES, type EntryType } from "./constants.ts";

export const ID_PREFIX = { capture: "CAP-", override: "OVR-", record: "REC-" } as const;

export const isId = (text: string): boolean => /^(CAP|OVR|REC)-[0-9a-f]{8}$/.test(text);

export const getEntryTypeFromId = (id: string): EntryType =>
  ENTRY_TYPES.find((type) => id.startsWith(ID_PREFIX[type])) ?? "capture";

/**
 * Not cryptographically secure: ids only need to be unique, and loading `node:crypto` would slow
 * every capture.
 */
export const generateRandomHex = (digitCount: number): string =>
  Array.from({ length: digitCount }, () => Math.floor(Math.random() * 16).toString(16)).join("");

export const hashHex = (text: string, bitCount: 32 | 128 = 32): string =>
  fnv1a(text, { size: bitCount })
    .toString(16)
    .padStart(bitCount / 4, "0");

export const generateCaptureId = (): string => ID_PREFIX.capture + generateRandomHex(8);

export const generateRecordId = (): string => ID_PREFIX.record + generateRandomHex(8);

/**
 * Returns the id for a CAPTURES.md `heading`, which can be any text, such as `CAP-007 (part 2)`.
 */
export function deriveCaptureId(heading: string): string {
  const name = (/^cap-[\w-]+/i.exec(heading)?.[0] ?? heading).toLowerCase();
  return ID_PREFIX.capture + (/^cap-([0-9a-f]{8})$/.exec(name)?.[1] ?? hashHex(name));
}

/** Normalizes `text` for identity comparison, because editors trim and wrap lines. */
export const collapseWhitespace = (text: string): string => text.replace(/\s+/g, " ");

/** OVERRIDES.md has no ids, so an override's id is a hash of its `timestamp` and `text`. */
export const deriveOverrideId = (timestamp: string, text: string): string =>
  ID_PREFIX.override + hashHex(`${timestamp}\n${collapseWhitespace(text)}`);
