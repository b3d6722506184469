import { createPhraseMatcher } from "../phrases.ts";

const STAGE_NOUNS = "slice|milestone|release|version|phase|sprint|iteration|quarter|year|cycle";
const LAUNCH_NOUNS = "launch|release|live|mvp|beta|demo|ga|v1|v1.0|1.0";
const FUTURE_VERSIONS = "v2|v3|v2.0";
const NECESSITY_WORDS = "needed|necessary|required|important|essential|part|something|priority";
const DEFER_VERBS = "park|parking|shelve|punt|postpone|defer";
const PLAN_ID_PATTERNS = "m###|s##";

/** Requests the work in the current slice. */
export const URGENCY_PHRASES = createPhraseMatcher(`
  urgent*, asap, immediately, right now|away, straight away, as soon as possible, first thing, sooner,
  critical, p0|p1, sev1, hotfix, high|top|highest prio*, blocker, showstopper, must have,
  is|are|it|this blocks|blocking, this|current slice|milestone|sprint|week|release|pr, while we|you are,
  before we|you|this|it|anything|merg*|ship*|releas*|clos*|mov*, before ~ ${LAUNCH_NOUNS},
  needed|required for, need it|this for, in time for, must|need|has|have ~ next release|version,
  by|before tomorrow|tonight|eod|end|next|*day, ^ now|today $, is now $, it|this|that|them now|today|first,
  fix*|do|done|add|need*|want* ~ now|today|tonight|tomorrow, pull|bring|move ~ forward,
  no longer wait|optional, not wait, not ${DEFER_VERBS}, not be deferred|postponed|put
`);

/** An unambiguous deferral, at any position in the clause. */
export const DEFERRAL_PHRASES = createPhraseMatcher(`
  someday, some day, can|could wait $, can|could wait until|till|a, can wait for now|later, have to wait $,
  can come|happen later|after, can be done|added later|after,
  ^ out of scope $, ^ out of scope for, is|are|way|totally|probably|but out of scope, not in scope, beyond the scope, too big|much|large for now|this,
  not [a] [${NECESSITY_WORDS}] [for] [right] now, ^ not today, not [${NECESSITY_WORDS}] until, not any time soon,
  not [anytime] soon, after this|current slice|milestone, not [a] [${NECESSITY_WORDS}] [for|in|of] this ${STAGE_NOUNS}, ^ not [just] yet $, but not yet $,
  not [${NECESSITY_WORDS}] for|in|before [the] [first] ${LAUNCH_NOUNS}, not ${NECESSITY_WORDS} yet,
  no need|plan ~ until|yet|now, do not need|bother|worry|touch ~ until|yet|now, let us not ~ until|yet|now,
  leave|skip|ignore|forget it|this|that for now, hold off, put ~ on hold|ice, back burner, backburner,
  ${DEFER_VERBS}|table|backlog [on] it|this|that|them, ${DEFER_VERBS}|deferred for|to|until|till,
  ^ postpone|shelve|punt, ^ defer|deferred|postponed|parked|park|shelved $, icebox, parking lot,
  down the road|line|track, ^ if ever $, ^ whenever $, for|as|in a follow up $, in the long run,
  a|some|the [much] later|future ${STAGE_NOUNS}, another|later|future slice|milestone|release,
  a [whole] different|separate milestone|project, a long way off, its own milestone|project, far|distant future,
  future work|idea|enhancement|improvement|feature, way|much|maybe|perhaps later $,
  to|on|in|into the backlog|roadmap $, ^ for the backlog|roadmap $, one|idea|that|this|it for the backlog|roadmap,
  for the sequel $, rainy day, one of these days, stretch goal $,
  ${FUTURE_VERSIONS}|later material|stuff|thing|problem|idea|feature|territory, next year problem|thing,
  in a few|couple [of] months|years, time permitting, if time allows|permits,
  when|if|once|whenever we|i|there|someone [ever] have|has|get|find|is [the|some|more|a] [spare] time|chance|budget|bandwidth
`);

/** Low priority. Defers a suggestion, but a defect or a small edit is still proposed. */
export const LOW_PRIORITY_PHRASES = createPhraseMatcher(`
  low|lower|lowest prio*, no rush|hurry, not [very|that|super] urgent|pressing|critical, p3|p4,
  not [a] [high|top] priority, nothing urgent, nice to have, in an ideal world, pie in the sky, blue sky,
  random|wild|crazy|shower idea|thought
`);

/**
 * Defers an imperative or a noun phrase when it starts or ends the clause: "do the styling later".
 */
export const LATER_PHRASES = createPhraseMatcher(`
  later [on], for later, eventually, afterwards, at some point|stage, sometime, some time $, another time|day,
  some other time|day, in|for ${FUTURE_VERSIONS}, ^ ${FUTURE_VERSIONS} $, ^ backlog|wishlist|roadmap|future [item|idea] $,
  next slice|milestone|sprint|iteration, post ${LAUNCH_NOUNS}, for after ~ ${LAUNCH_NOUNS}, for the future,
  for phase #|two|three, ^ phase #|two|three $, sometime next *, !for|of|to|in|until|the next quarter|year, for the ~ milestone|pass $, after ~ ${LAUNCH_NOUNS} is out|done
`);

/**
 * Often describes product behavior ("reject dates in the future"), so it defers only a suggestion.
 */
export const DISTANT_FUTURE_PHRASES = createPhraseMatcher(`
  in [the] future, !be|to|for|by|in|than|of|within|after|is|about one day, long|longer term, in|for q#,
  next ${STAGE_NOUNS}|winter|spring|summer|autumn|fall, after|once [the|we|this|it] [go] ${LAUNCH_NOUNS}|ship*|${STAGE_NOUNS}
`);

/** Makes the work conditional on growth, demand or other work. */
export const CONDITION_PHRASES = createPhraseMatcher(`
  once we have real|more|some|enough, once we are done|live|past, once we get|finish|grow, if we ever,
  when|whenever we get [round|around] to|there, after we have shipped|launched|finished,
  once there is enough|more, when|once the basics|core|rest, when|once we are closer, if|when we grow|scale|outgrow|expand,
  once ~ is stable|shipped|live, if|when|once ~ demand|justif*|warrant, if|when|once ~ does well,
  if|when|once ~ takes off, when|once ~ settle|calm down, if|when ~ ask for it
`);

/** Assigns the work to a slice or milestone by id. */
export const TARGET_ID_PHRASES = createPhraseMatcher(`
  to|for|in|into|until|till|under|during|with|after|is|maybe|probably [milestone|slice] ${PLAN_ID_PATTERNS},
  when we do|start|reach ${PLAN_ID_PATTERNS}, ^ ${PLAN_ID_PATTERNS} $, ^ milestone|slice ${PLAN_ID_PATTERNS} $,
  ${PLAN_ID_PATTERNS} stuff|material|work|idea|thing|territory|candidate|scope|item
`);

/** Timing words that no table above matched. A suggestion with one of these is left to the user. */
export const TIMING_PHRASES = createPhraseMatcher(`
  later, future, eventual*, milestone, roadmap, backlog, priority, scope, this year, for now, yet, ever,
  once|when we, m###, one day, defer*, postpon*, ${FUTURE_VERSIONS}
`);

/**
 * After these words, a time expression is part of the requested behavior: "let people pay later".
 */
export const EMBEDDING_PHRASES = createPhraseMatcher(`
  let !us, allow*, able|option|way to, user|people|customer|they can|to|should, ^ so, that !is, which,
  retry, try again, schedul*, remind, expire*
`);
