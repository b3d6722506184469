import { hasEvent, type Entry } from "./entry.ts";
import { hashHex, ID_PREFIX } from "./ids.ts";

/* On an id collision, one entry is reassigned a fallback id that is identical in every clone. */

type Identity = Pick<Entry, "id" | "type" | "captured" | "text">;

/**
 * Returns the ids to which `entry` can have moved from `id`. The second omits the text: it is used
 * for a redacted entry, and version 1 ledgers may hold any entry under it.
 */
export const listFallbackIds = (
  { type, captured, text }: Identity,
  id: string,
): [withText: string, withoutText: string] => [
  ID_PREFIX[type] + hashHex(`${id} ${captured} ${text}`),
  ID_PREFIX[type] + hashHex(`${id} ${captured}`),
];

/** Returns `entry` with the id that it is reassigned after an id collision. */
export function assignFallbackId(entry: Entry): Entry {
  const [withText, withoutText] = listFallbackIds(entry, entry.id);
  return { ...entry, id: hasEvent(entry, "redacted") ? withoutText : withText };
}

/** Returns true if `id` is the id of `entry`, or can have been before a sync. */
export const isCurrentOrFormerId = (entry: Identity, id: string): boolean =>
  id === entry.id ||
  listFallbackIds(entry, id).includes(entry.id) ||
  listFallbackIds(entry, entry.id).includes(id);
