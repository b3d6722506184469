import type { Plan } from "../plan/plan.ts";
import type { PlanContext } from "./classifier/types.ts";

/**
 * Returns the active milestone and slice, such as `M002/S01`. A proposal is valid only for the
 * slice that it was made for.
 */
export const getSliceKey = ({ position }: Plan): string =>
  position.slice(0, position.lastIndexOf("/"));

/** Returns the active milestone's id and its completed slice count, such as `M002:3`. */
export const formatRoadmapProgress = ({ milestone }: Plan): string =>
  `${milestone?.id ?? "none"}:${milestone?.slices.filter(({ done }) => done).length ?? 0}`;

/** Returns the plan summary that the built-in classifier compares a capture with. */
export function buildPlanContext({ milestone, milestones, slice }: Plan): PlanContext {
  const roadmapLines = milestone?.read("ROADMAP")?.split("\n") ?? [];
  const getDemoLine = (index: number): string =>
    /^\s*>/.test(roadmapLines[index + 1] ?? "") ? (roadmapLines[index + 1] ?? "") : "";
  return {
    milestone: milestone && { id: milestone.id, title: milestone.title, done: false },
    slice: slice && { id: slice.id, title: slice.title, done: false, text: slice.read("PLAN") },
    tasks: (slice?.tasks ?? []).map(({ id, title, done, lines }) => ({
      id,
      title,
      done,
      text: lines.join("\n"),
    })),
    slices: (milestone?.slices ?? []).map(({ id, title, done, start }) => ({
      id,
      title,
      done,
      text: roadmapLines[start]?.includes("|") ? roadmapLines[start] : getDemoLine(start),
    })),
    milestones: milestones
      .filter((other) => other !== milestone && other.state === "open")
      .map(({ id, title }) => ({ id, title, done: false })),
  };
}
