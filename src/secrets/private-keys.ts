import type { Finding } from "./finding.ts";

/** Whitespace, an escaped newline, or the quotes and prefixes around a line in code or Markdown. */
const LINE_BREAK_PATTERN =
  /(?:[\s"'`,>#*]|\\{1,2}[rn]|(?<=["'] {0,2})\+(?=\s)|\/\/ |&#10;|%0A){0,200}/y;
const BEGIN_LINE_PATTERN =
  /(?:-{3,5} ?)?BEGIN [A-Z\d ]{0,30}(?:PRIVATE|SECRET) KEY(?: BLOCK)?(?: ?-{3,5})?|-----BEGIN OpenVPN Static key V1-----|PuTTY-User-Key-File-\d: \S{1,40}|Private-Lines: \d{1,3}/g;
const END_LINE_PATTERN =
  /(?:-{3,5} ?)?END [A-Za-z\d ]{0,30}(?:KEY|key V1)(?: BLOCK)?(?: ?-{3,5})?|Private-MAC: [\da-f]+/y;
const HEADER_LINE_PATTERN =
  /(?:Proc-Type|DEK-Info|Encryption|(?:Public|Private)-Lines|Key-Derivation|Argon2-\w+): [\w,-]+|(?:Version|Comment): (?:(?![a-zA-Z\d+/]{40}|Public-Lines)[^\n\\]){0,99}/y;
const BODY_LINE_PATTERN = /[a-zA-Z\d+/=]+/y;
/** Shorter runs of base64 characters are the last line of a key, or the words after it. */
const MIN_FULL_LINE_LENGTH = 20;

function getMatchLength(pattern: RegExp, text: string, offset: number): number {
  pattern.lastIndex = offset;
  return pattern.exec(text)?.[0].length ?? 0;
}

/** Returns the end offset of the key whose BEGIN line ends at `offset`, if the key has a body. */
function findKeyEnd(text: string, offset: number): number | undefined {
  let bodyEnd: number | undefined;
  // A key can have two short lines in a row: its last line, and a PGP checksum.
  for (let shortLineCount = 0; shortLineCount <= 2;) {
    offset += getMatchLength(LINE_BREAK_PATTERN, text, offset);
    const endLength = getMatchLength(END_LINE_PATTERN, text, offset);
    if (endLength > 0) return bodyEnd && offset + endLength;
    const headerLength = getMatchLength(HEADER_LINE_PATTERN, text, offset);
    const length = headerLength || getMatchLength(BODY_LINE_PATTERN, text, offset);
    if (length === 0) break;
    const line = text.slice(offset, offset + length);
    offset += length;
    if (headerLength > 0) continue;
    const isFullLine = length >= MIN_FULL_LINE_LENGTH && !/^(.)\1*$/.test(line);
    const isLastLine = bodyEnd && shortLineCount === 0 && !/^[A-Z]?[a-z]+$/.test(line);
    if (isFullLine || isLastLine) bodyEnd = offset;
    shortLineCount = isFullLine ? 0 : shortLineCount + 1;
  }
  return bodyEnd;
}

/** Finds PEM, OpenSSH, PGP and PuTTY private keys, with any line separator and no need of an END line. */
export function* findPrivateKeys(text: string): Generator<Finding> {
  let scannedEnd = 0;
  for (const { 0: beginLine, index } of text.matchAll(BEGIN_LINE_PATTERN)) {
    if (index < scannedEnd) continue;
    const end = findKeyEnd(text, index + beginLine.length);
    if (end === undefined) continue;
    scannedEnd = end;
    yield { kind: "private-key", start: index, end };
  }
}
