import { createIdAllocator } from "../ids.ts";
import { getRootDocumentPath } from "../layout.ts";
import { parseHeading, splitLines } from "../markdown.ts";
import type { Plan } from "../plan.ts";
import {
  DECISIONS_FORMAT,
  getIdKey,
  SLICES_FORMAT,
  TASKS_FORMAT,
  type MergeFormat,
  type MergeItem,
} from "./formats.ts";

/** An id that is used for different items in one file. */
interface IdCollision {
  /** Relative to `.gsd`. */
  path: string;
  id: string;
  /** One-based line numbers. */
  lines: number[];
  /** The manual fix, as one sentence. */
  repair: string;
}

/** Returns the id collisions in DECISIONS.md and the active milestone's roadmap and plans. */
export function findIdCollisions({ files, milestone }: Plan): IdCollision[] {
  const findInFile = (
    format: MergeFormat,
    path: string,
    reservedIds: string[] = [],
  ): IdCollision[] =>
    findCollisionsInText(format, files.read(path) ?? "", reservedIds).map((collision) => ({
      path,
      ...collision,
    }));
  return [
    ...(milestone ? findInFile(SLICES_FORMAT, milestone.path("ROADMAP")) : []),
    ...(milestone?.slices ?? []).flatMap((slice) =>
      findInFile(TASKS_FORMAT, slice.path("PLAN"), slice.milestone.listTaskIdsWithFiles(slice.id)),
    ),
    ...findInFile(DECISIONS_FORMAT, getRootDocumentPath(files, "DECISIONS")),
  ];
}

function findCollisionsInText(
  format: MergeFormat,
  text: string,
  reservedIds: string[],
): Omit<IdCollision, "path">[] {
  const items = format.parseItems(text);
  const getListKey = createListKeyGetter(format, text);
  const allocateId = createIdAllocator([...items.map(({ id }) => id), ...reservedIds]);
  const itemsById = Map.groupBy(items, (item) => `${getListKey(item)} ${getIdKey(item.id)}`);
  return [...itemsById.values()].flatMap((group) => {
    if (group.length === 1) return [];
    const itemsByContent = Map.groupBy(group, ({ title, origins }) =>
      `${title} ${origins}`.toLowerCase(),
    );
    const [first, ...others] = [...itemsByContent.values()].flatMap((duplicates) =>
      duplicates.slice(0, 1),
    );
    if (!first || others.length === 0) return [];
    const changes = others.map(
      ({ id, start }) => `${id} on line ${start + 1} to ${allocateId(id)}`,
    );
    const renameHint = reservedIds.includes(first.id)
      ? ", and rename the task files that go with it"
      : "";
    const lines = [first, ...others].map(({ start }) => start + 1);
    return { id: first.id, lines, repair: `change ${changes.join(" and ")}${renameHint}` };
  });
}

/**
 * Returns a function that identifies the list containing an item. A merge duplicates an id within
 * one list; the same id in a second table or in a heading refers to the same item. Only a task list
 * can contain headings.
 */
function createListKeyGetter(format: MergeFormat, text: string): (item: MergeItem) => string {
  let sectionIndex = 0;
  const sectionIndexes = splitLines(text).map((line) =>
    parseHeading(line) ? ++sectionIndex : sectionIndex,
  );
  return ({ start, syntax }) => {
    if (format === TASKS_FORMAT) return syntax ?? "";
    const isHeading = sectionIndexes[start] !== (sectionIndexes[start - 1] ?? 0);
    return isHeading ? "headings" : String(sectionIndexes[start]);
  };
}
