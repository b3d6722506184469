import { splitClauses } from "./clauses.ts";
import { STOP_PHRASES } from "./phrase-tables/direction.ts";
import { createWordSet } from "./phrases.ts";

/** Words that may surround a stop phrase without being its object. */
const STOP_CONTEXT_WORDS = createWordSet(`
  please pls ok okay hey no whoa just do and the this that it all everything right now immediately here
  there for a moment minute second sec bit while today what whatever you your are doing work working
  agent agents auto mode run running execution after before current next task slice until till i we am
  say so get back tell further notice on with need to should must let us stop wait pause halt
`);

const MAX_STOP_REQUEST_LENGTH = 200;

/** Returns true if `text` only tells the agent to stop or pause. */
export function isStopRequest(text: string): boolean {
  if (text.trim().length > MAX_STOP_REQUEST_LENGTH) return false;
  const match = STOP_PHRASES(splitClauses(text).flatMap(({ words }) => words));
  return (
    match !== undefined &&
    [...match.before, ...match.after].every((word) => STOP_CONTEXT_WORDS.has(word))
  );
}
