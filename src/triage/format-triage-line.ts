import { getLatestProposal, type Capture } from "../model/capture.ts";
import { formatExcerpt } from "../system/text.ts";

/** Formats a capture's resolution, or its latest proposal, as one line. */
export function formatTriageLine({ id, text, state }: Capture, excerptWidth = 40): string {
  const proposal = getLatestProposal(state);
  const outcome =
    state.status === "resolved"
      ? state.resolution
      : proposal?.classification
        ? `proposed: ${proposal.classification}${proposal.target ? ` to ${proposal.target}` : ""}`
        : "no proposal";
  return `${id} "${formatExcerpt(text, excerptWidth)}" — ${outcome}`;
}
