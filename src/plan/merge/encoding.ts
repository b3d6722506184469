import { stripBom } from "../markdown.ts";
import { detectLineEnding, getBom } from "../splice.ts";
import { mapVersions, pickChangedVersion, type Versions } from "./three-way.ts";

/** The byte-level conventions of a text file. */
interface TextEncoding {
  bom: string;
  lineEnding: string;
  hasFinalNewline: boolean;
}

export const detectEncoding = (text: string): TextEncoding => ({
  bom: getBom(text),
  lineEnding: detectLineEnding(text),
  hasFinalNewline: text.endsWith("\n"),
});

/**
 * Returns `text` with the given BOM, line ending and final newline. Mixed line endings are kept if
 * the first one matches.
 */
export function applyEncoding(
  text: string,
  { bom, lineEnding, hasFinalNewline }: TextEncoding,
): string {
  const textWithoutBom = stripBom(text);
  if (textWithoutBom === "") return bom;
  const body =
    detectLineEnding(textWithoutBom) === lineEnding
      ? textWithoutBom
      : textWithoutBom.replace(/\r?\n/g, lineEnding);
  const terminatedBody = body.endsWith("\n") ? body : body + lineEnding;
  return bom + (hasFinalNewline ? terminatedBody : terminatedBody.replace(/\r?\n$/, ""));
}

export function mergeEncodings(texts: Versions<string>): TextEncoding {
  const encodings = mapVersions(texts, detectEncoding);
  const mergeField = <Key extends keyof TextEncoding>(key: Key): TextEncoding[Key] =>
    pickChangedVersion(mapVersions(encodings, (encoding) => encoding[key])) ?? encodings.ours[key];
  return {
    bom: mergeField("bom"),
    lineEnding: mergeField("lineEnding"),
    hasFinalNewline: mergeField("hasFinalNewline"),
  };
}
