import type { TaskKind } from "./layout.ts";
import type { Slice, Task } from "./milestone.ts";

/** A file of the completed slice or task `itemId`. The file need not exist. */
interface CompletedFile {
  itemId: string;
  path: string;
}

export const listCompletedTasks = ({ tasks }: Slice): Task[] => tasks.filter(({ done }) => done);

/** Returns the `kind` file of `slice` if it is complete, then that of each completed task. */
export const listCompletedFiles = (slice: Slice, kind: TaskKind): CompletedFile[] =>
  [...(slice.done ? [slice] : []), ...listCompletedTasks(slice)].map((item) => ({
    itemId: item.id,
    path: item.path(kind),
  }));
