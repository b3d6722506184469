import { hasFile, type PlanFiles } from "./files.ts";
import { extractMilestoneIds, findMilestoneTitle, stripMilestoneIds } from "./ids.ts";
import type { MilestoneKind, MilestonePaths, SliceKind, TaskKind } from "./layout.ts";
import { extractTitles, getFrontMatterValue } from "./markdown.ts";
import { deduplicateById, parseSlices, type SliceEntry } from "./roadmap.ts";
import { parseTasks, type TaskEntry } from "./tasks.ts";

/** The files of a milestone, slice or task, by kind. */
interface DocumentAccessor<Kind> {
  /** Returns the path of the existing file, or else the path to create. */
  path(kind: Kind): string;
  has(kind: Kind): boolean;
  read(kind: Kind): string | undefined;
}

export interface Task extends TaskEntry, DocumentAccessor<TaskKind> {
  /** True if it is checked or has a SUMMARY. */
  done: boolean;
}

export interface Slice extends SliceEntry, DocumentAccessor<SliceKind> {
  milestone: Milestone;
  /** True if it is checked or has a SUMMARY. */
  readonly done: boolean;
  readonly tasks: Task[];
}

/** Lazy: a file is read only when a property that depends on it is accessed. */
export interface Milestone extends MilestonePaths, DocumentAccessor<MilestoneKind> {
  readonly title: string;
  readonly state: "open" | "parked" | "complete";
  readonly depends: string[];
  /** The `verdict` front matter value of its VALIDATION file, lowercased. */
  readonly verdict: string | undefined;
  readonly slices: Slice[];
}

const FAILED_STATUS_PATTERN = /^(active|pending|blocked|failed|failure|incomplete)$/;

export function readMilestone(files: PlanFiles, paths: MilestonePaths): Milestone {
  const documents = createDocumentAccessor(files, paths.path);
  const readContext = (): string | undefined =>
    documents.read("CONTEXT") ?? documents.read("CONTEXT-DRAFT");
  let state: Milestone["state"] | undefined;
  let slices: Slice[] | undefined;
  const milestone: Milestone = {
    ...paths,
    ...documents,
    get title() {
      const titles = extractTitles(
        documents.read("ROADMAP") ?? readContext() ?? documents.read("SUMMARY") ?? "",
      );
      return stripMilestoneIds(findMilestoneTitle(titles) ?? titles[0] ?? "");
    },
    get state() {
      return (state ??= readMilestoneState(documents));
    },
    get depends() {
      return extractMilestoneIds(getFrontMatterValue(readContext(), "depends_on") ?? "");
    },
    get verdict() {
      return getFrontMatterValue(documents.read("VALIDATION"), "verdict");
    },
    get slices() {
      return (slices ??= parseSlices(documents.read("ROADMAP") ?? "").map((entry) =>
        readSlice(files, milestone, entry),
      ));
    },
  };
  return milestone;
}

function readMilestoneState(milestone: DocumentAccessor<MilestoneKind>): Milestone["state"] {
  if (milestone.has("PARKED")) return "parked";
  const summary = milestone.read("SUMMARY");
  if (summary === undefined || hasBlocker(summary)) return "open";
  return FAILED_STATUS_PATTERN.test(getFrontMatterValue(summary, "status") ?? "")
    ? "open"
    : "complete";
}

/** Runs for every finished milestone, so a cheap regular expression test precedes parsing. */
const hasBlocker = (summary: string): boolean =>
  /#[ \t]+blocker/i.test(summary) &&
  extractTitles(summary).some((title) => /^blocker\b/i.test(title));

function readSlice(files: PlanFiles, milestone: Milestone, entry: SliceEntry): Slice {
  const documents = createDocumentAccessor(files, (kind: SliceKind) =>
    milestone.getSlicePath(entry.id, kind),
  );
  const readTask = (task: TaskEntry): Task => {
    const taskDocuments = createDocumentAccessor(files, (kind: TaskKind) =>
      milestone.getTaskPath(entry.id, task.id, kind),
    );
    return { ...task, ...taskDocuments, done: task.isChecked || taskDocuments.has("SUMMARY") };
  };
  let tasks: Task[] | undefined;
  return {
    ...entry,
    ...documents,
    milestone,
    get done() {
      return entry.isChecked || documents.has("SUMMARY");
    },
    get tasks() {
      return (tasks ??= deduplicateById(parseTasks(documents.read("PLAN") ?? "")).map(readTask));
    },
  };
}

function createDocumentAccessor<Kind>(
  files: PlanFiles,
  getPath: (kind: Kind) => string,
): DocumentAccessor<Kind> {
  return {
    path: getPath,
    has: (kind) => hasFile(files, getPath(kind)),
    read(kind) {
      const filePath = getPath(kind);
      return hasFile(files, filePath) ? files.read(filePath) : undefined;
    },
  };
}
