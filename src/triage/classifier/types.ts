export interface PlanItemSummary {
  id: string;
  title: string;
  done: boolean;
  text?: string;
}

export interface PlanContext {
  milestone?: PlanItemSummary;
  /** The active slice; its text is its whole plan file. */
  slice?: PlanItemSummary;
  /** The tasks of the active slice. */
  tasks: PlanItemSummary[];
  /** All slices of the roadmap; each `text` is the slice's demo line. */
  slices: PlanItemSummary[];
  /** The other open milestones. */
  milestones: PlanItemSummary[];
}

export interface ClassifierResult {
  classification: "quick-task" | "inject" | "defer" | "replan" | "note";
  /** One line. */
  rationale: string;
  /** For defer: a milestone id that the text names. */
  target?: string;
}
