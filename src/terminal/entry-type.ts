import { ENTRY_TYPES, type EntryType } from "../model/constants.ts";

/** Parses a name such as `captures` (case-insensitive, singular or plural). */
export const parseEntryType = (name: string): EntryType | undefined =>
  ENTRY_TYPES.find((type) => type === name.toLowerCase().replace(/s$/, ""));
