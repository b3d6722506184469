import type { Entry } from "../../model/entry.ts";
import { formatFields } from "../../model/fields.ts";
import { escapeComments } from "./grammar.ts";

/** Returns `entry` in the format of CAPTURES.md or OVERRIDES.md, without a final line end. */
export function formatFileEntry(entry: Entry): string {
  const heading = entry.history.find((event) => event.type === "imported")?.heading;
  const block = formatFields(entry, heading);
  // The next field delimits the text, so comments need escaping only in the later values.
  const textEndOffset = block.search(/\n\*\*(Captured|Scope):\*\*/);
  const terminator = entry.type === "override" ? "\n\n---" : "";
  return block.slice(0, textEndOffset) + escapeComments(block.slice(textEndOffset)) + terminator;
}
