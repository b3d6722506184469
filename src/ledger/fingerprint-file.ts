import { hashHex } from "../model/ids.ts";

/** Returns the ledger path of the file that maps `fingerprint` to a record id. */
export function getFingerprintPath(fingerprint: string): string {
  const hash = hashHex(fingerprint, 128);
  return `fingerprints/${hash.slice(-2)}/${hash.slice(0, -2)}`;
}

export const FINGERPRINT_FILE_PATTERN = /^fingerprints\/[0-9a-f]{2}\/[0-9a-f]{30}$/;
