import { basename } from "node:path";
import { hasFile, resolvePathCase, type PlanFiles } from "./files.ts";
import {
  extractMilestoneIds,
  findMilestoneTitle,
  formatNumberedId,
  isMilestoneId,
  normalizePlanId,
  parseIdNumber,
} from "./ids.ts";
import { extractTitles, getFrontMatterValue } from "./markdown.ts";

export type PlanLayout = "nested" | "flat";
export type RootKind = "PROJECT" | "REQUIREMENTS" | "DECISIONS";
export type MilestoneKind =
  "ROADMAP" | "CONTEXT" | "CONTEXT-DRAFT" | "RESEARCH" | "VALIDATION" | "SUMMARY" | "PARKED";
export type SliceKind =
  | "PLAN"
  | "SUMMARY"
  | "CONTEXT"
  | "RESEARCH"
  | "UAT"
  | "ASSESSMENT"
  | "REPLAN"
  | "REPLAN-TRIGGER"
  | "CONTINUE";
export type TaskKind = "PLAN" | "SUMMARY";

/** The paths of a milestone's files: that of the existing file, or else the path to create. */
export interface MilestonePaths {
  id: string;
  directory: string;
  path(kind: MilestoneKind): string;
  getSlicePath(sliceId: string, kind: SliceKind): string;
  getTaskPath(sliceId: string, taskId: string, kind: TaskKind): string;
  /** Returns the ids of the slice's tasks that have a file, even if its plan omits them. */
  listTaskIdsWithFiles(sliceId: string): string[];
}

export const getRootDocumentPath = (files: PlanFiles, kind: RootKind): string =>
  resolvePathCase(files, "", `${kind}.md`);

export function findMilestones(files: PlanFiles): {
  layout: PlanLayout;
  milestonePaths: MilestonePaths[];
} {
  const listDirectories = (parent: string, isMilestone: (name: string) => boolean): string[] => {
    const directory = resolvePathCase(files, "", parent);
    const names = hasFile(files, directory) ? files.list(directory) : [];
    return names.filter(isMilestone).map((name) => `${directory}/${name}`);
  };
  const nestedDirectories = listDirectories("milestones", isMilestoneId);
  const flatDirectories = listDirectories(
    "phases",
    (name) => /^\d+(-|$)/.test(name) && !isMarkdown(name),
  );
  // Migrating a plan to the flat layout can leave the nested directories behind.
  return flatDirectories.length > 0 &&
    !nestedDirectories.some((directory) => files.list(directory).some(isMarkdown))
    ? {
        layout: "flat",
        milestonePaths: flatDirectories.map((directory) => createFlatPaths(files, directory)),
      }
    : {
        layout: "nested",
        milestonePaths: nestedDirectories.map((directory) => createNestedPaths(files, directory)),
      };
}

/** Returns the paths for a milestone that has no directory yet. */
export function createMilestonePaths(
  files: PlanFiles,
  layout: PlanLayout,
  id: string,
  title: string,
): MilestonePaths {
  if (layout === "nested")
    return createNestedPaths(files, resolvePathCase(files, "", "milestones", id));
  const words = title.toLowerCase().match(/[a-z0-9]{1,20}/g) ?? ["milestone"];
  const name = [formatNumberedId("", parseIdNumber(id), 2), ...words.slice(0, 5)].join("-");
  return createFlatPaths(files, resolvePathCase(files, "", "phases", name));
}

const isMarkdown = (name: string): boolean => /\.md$/i.test(name);

function createNestedPaths(files: PlanFiles, directory: string): MilestonePaths {
  const id = normalizePlanId(basename(directory));
  const resolvePath = (...names: string[]): string => resolvePathCase(files, directory, ...names);
  return {
    id,
    directory,
    path: (kind) => resolvePath(`${id}-${kind}.md`),
    getSlicePath: (slice, kind) => resolvePath("slices", slice, `${slice}-${kind}.md`),
    getTaskPath: (slice, task, kind) => resolvePath("slices", slice, "tasks", `${task}-${kind}.md`),
    listTaskIdsWithFiles: (slice) =>
      files
        .list(resolvePath("slices", slice, "tasks"))
        .flatMap((name) => parseLeadingTaskId(name) ?? []),
  };
}

function createFlatPaths(files: PlanFiles, directory: string): MilestonePaths {
  const number = basename(directory).split("-")[0] ?? "";
  const resolvePath = (name: string): string => resolvePathCase(files, directory, name);
  const getPath = (kind: MilestoneKind): string => resolvePath(`${number}-${kind}.md`);
  const readHeadingId = (kind: MilestoneKind): string | undefined =>
    extractMilestoneIds(
      findMilestoneTitle(extractTitles(files.read(getPath(kind)) ?? "")) ?? "",
    )[0];
  // All slices share one directory, so a task file without a slice prefix names its slice in the
  // `parent` front matter key.
  const hasParentSlice = (slice: string, file: string): boolean =>
    getFrontMatterValue(files.read(file), "parent")?.match(/\bs\d+[a-z]?\b/)?.[0] ===
    slice.toLowerCase();
  return {
    id:
      readHeadingId("ROADMAP") ??
      readHeadingId("CONTEXT") ??
      formatNumberedId("M", Number(number), 3),
    directory,
    path: getPath,
    getSlicePath: (slice, kind) => resolvePath(`${number}-${slice.slice(1)}-${kind}.md`),
    getTaskPath(slice, task, kind) {
      const [qualifiedPath, unqualifiedPath] = [
        resolvePath(`${slice}-${task}-${kind}.md`),
        resolvePath(`${task}-${kind}.md`),
      ];
      return !hasFile(files, qualifiedPath) &&
        hasFile(files, unqualifiedPath) &&
        hasParentSlice(slice, unqualifiedPath)
        ? unqualifiedPath
        : qualifiedPath;
    },
    listTaskIdsWithFiles: (slice) =>
      files.list(directory).flatMap((name) => {
        const hasSlicePrefix = name.toLowerCase().startsWith(`${slice.toLowerCase()}-`);
        const id = parseLeadingTaskId(hasSlicePrefix ? name.slice(slice.length + 1) : name);
        return id && (hasSlicePrefix || hasParentSlice(slice, `${directory}/${name}`)) ? id : [];
      }),
  };
}

function parseLeadingTaskId(name: string): string | undefined {
  const id = /^T\d+[a-z]?(?=-)/i.exec(name)?.[0];
  return id && normalizePlanId(id);
}
