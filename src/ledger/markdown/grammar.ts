/* The line syntax of CAPTURES.md and OVERRIDES.md. */

export type FileType = "capture" | "override";

/** The standard field names of each type: its text, the field that ends the text, and the rest. */
export const GRAMMAR = {
  capture: {
    text: "text",
    afterText: "captured",
    others: ["status", "classification", "resolution", "rationale", "resolved", "executed"],
  },
  override: { text: "change", afterText: "scope", others: ["applied-at"] },
};
export const listStandardNames = (type: FileType): string[] => Object.values(GRAMMAR[type]).flat();

/** Prose below one of these fields is parsed as a remark, not as part of the field's value. */
export const SINGLE_LINE_FIELD_PATTERN =
  /^(captured|status|classification|resolved|executed|scope|applied-at)$/i;

/** The timestamp that import assigns to an entry without one. */
export const UNKNOWN_TIME = "1970-01-01T00:00:00.000Z";

export const HEADING_PATTERN = /^ {0,3}#{1,6}(?:\s|(?=cap-|override:))(.*)$/is;
export const FIELD_PATTERN = /^ {0,3}(?:[-*+]\s)?\*\*([^*]{1,80}?)(?::\*\*|\*\*:)(.*)$/s;
export const RULE_PATTERN = /^ {0,3}-{3,}\s*$/;
export const COMMENT_START_PATTERN = /^ {0,3}<!--/;
const PLAIN_FIELD_PATTERN = /^(?:[-*+]\s)?([\w-]+):(?=\s)/;

/** Returns the lower-case name of the field that starts on `line`, if any. */
export const getFieldName = (line = ""): string | undefined =>
  FIELD_PATTERN.exec(line)?.[1]?.trim().toLowerCase();

export const isBlank = (line: string | undefined): boolean => line?.trim() === "";

export const isSeparator = (line: string): boolean =>
  isBlank(line) || RULE_PATTERN.test(line) || HEADING_PATTERN.test(line);

/** Rewrites plain standard field names (`Status: resolved`) in bold, if `body` has no bold field. */
export function applyBoldNames(type: FileType, body: string[]): string[] {
  if (body.some((line) => FIELD_PATTERN.test(line))) return body;
  const standardNames = listStandardNames(type);
  return body.map((line) =>
    line.replace(PLAIN_FIELD_PATTERN, (match, name: string) =>
      standardNames.includes(name.toLowerCase()) ? `**${name}:**` : match,
    ),
  );
}

/** Escapes each HTML comment that starts a line of `value`, where it would end the entry. */
export const escapeComments = (value: string): string =>
  value.replace(/(?<=\n {0,3})<(?=!--)/g, "&#x003C;");

/** Returns true if `content` ends its lines with CR alone. Beside LF, a lone CR is part of a value. */
export const hasCrLineEnds = (content: string): boolean =>
  content.includes("\r") && !content.trimEnd().includes("\n");
