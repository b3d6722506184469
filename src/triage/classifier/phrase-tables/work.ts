import { createPhraseMatcher } from "../phrases.ts";

/** States a requirement. */
export const REQUIREMENT_PHRASES = createPhraseMatcher(`
  !will need|needed, must, has|have|had|got to, gotta, require|required, mandatory, please|pls|plz,
  todo, fixme, action item, make|making sure, remember to, remind me to, be sure to, not forget,
  !will|might|may want|wanted, expect, demand, requested, asked|asking|asks, insist, is|are due, had better,
  decided|agreed to
`);

/** Makes a suggestion. */
export const SUGGESTION_PHRASES = createPhraseMatcher(`
  should, ought to, will|might|may need|want, might as well, could, we|you can, let us, maybe, perhaps,
  would|could|might ~ nice|good|great|handy|useful|helpful|lovely|better,
  would like|love|help|prefer|rather|benefit, can|shall|will|would we|you|someone|somebody,
  what|how about, what if we, why not, any chance, is there a way, worth *ing|a, wish, idea, suggest*,
  feature request, proposal, time to, nice|good|great if|to
`);

/** Makes a speculative suggestion. */
export const SPECULATIVE_PHRASES = createPhraseMatcher(`
  would|could|might ~ cool|fun|neat|sweet|awesome|interesting, ^ idea $, ^ feature idea $
`);

/** Names a defect explicitly. */
export const DEFECT_PHRASES = createPhraseMatcher(`
  bug|buggy, broke|broken|break|breaking, busted, borked, crash*, fail*, error*, exception, typeerror,
  throw|throwing, panic*, segfault*, stack trace, stacktrace, traceback, regress*, glitch*, problem*,
  issue with|in|when, trouble, wrong*, incorrect*, invalid, inaccurate, inconsistent*, mismatch*,
  hang|hanging, freezes|freezing|froze, stuck, stall, deadlock*, softlock*, time|timed|timing out,
  timeouts, oom, dies|died, killed, choke, blow, fell|falls|falling over, leak*, corrupt*, clobber*,
  lost|lose|losing, data loss, missing, lack|lacking, disappear*, vanish*, ignored|ignores, overlap*,
  duplicated, flak*, race condition, racy, off by, overflow*, nan, undefined, garbled, garbage, mangle*,
  slow*, sluggish, lag|laggy, jank*, flicker*, stutter*, jitter*, truncated, cut off, blank, misalign*,
  unreadable, unusable, unreachable, unresponsive, unclear, confus*, misleading, ugly, clunky, mess|messy,
  stale, outdated, out of date|sync|order|memory|space|disk|bounds, 500s|502s|503s|404s,
  return|give|get|getting|with [a|an] 400|401|403|404|500|502|503|504, no way to, unable, impossible,
  is|are|went|goes|going|been down|red|dead, is|are off !until|on|today|next, stops|stopped working|responding|sending, too *,
  not work|working|load|loading|show|showing|match|respond|render|save|start|open|compile|build,
  supposed to, forgot*|forgets, complain*, annoy*, ridiculous, terrible, awful, horrible, sucks, painful,
  ugh, argh, wtf, oops
`);

/** Security defects, which are never deferred automatically. */
export const SECURITY_PHRASES = createPhraseMatcher(`
  vulnerab*, insecure, exploit*, injection, xss, csrf, cve, security hole|issue|bug|risk, bypass*,
  plaintext, cleartext, plain|clear text, unencrypted, unauthenticated, unauthori*, unescaped, unsaniti*,
  exposed|exposes, world readable, hardcoded, hard coded, anyone|anybody|everyone can, is|are public,
  other people|users|customers|tenants, secret|password|token|key|credential ~ committed|logged|log|repo|git|url|bundle
`);

/**
 * A statement with one of these may be a complaint, which counts against classifying it as a note.
 */
export const COMPLAINT_PHRASES = createPhraseMatcher(`
  not, no, never, nothing, nobody, none, without, nowhere, hardly, barely, any, anymore,
  but, though, however, except, unless, yet, still, instead, rather than, used to, even when|if|though|after,
  again, twice, two times, double*, half, duplicate, each other, keep *ing, end up, since, ^ when, whenever,
  silently, randomly, sometimes, forever, somehow, suddenly, unfortunately, accident*, mistake*,
  weird*, odd*, strange*, suspicious*, bad*, worse, hard to, risk*, concern*, worr*, warning,
  expir*, deprecat*, end of life, eol, sunset*, discontinu*, retir*, shut*, run|running out|low,
  is|are|almost|nearly full, negative, empty, null, zero, high, low, huge, behind, way off, as if,
  reject*, refus*, denie*, skip*, drop*, overwrit*, stops|stopped, eat, kill, spik*, climb*, grow*,
  bigger|larger|smaller|longer|higher|lower|more|less|fewer than, takes ~ seconds|minutes|hours|ages,
  untested, unhandled, unused, unsorted, unchecked, disabled
`);

/** The wording of a neutral bug report: what happens, and under which conditions. */
export const SYMPTOM_PHRASES = createPhraseMatcher(`
  when, while, after, before, !wondering if, always, every time, on reload|refresh|resume|restart|startup|retry,
  you|i can, let you|me, leave, stay, remain, is|are gone|absent, get|getting *ed|an|a|the,
  come|came|coming out|back|up|through, go|goes|went|link|point to|out|through|past|blank, show, return, give me,
  print|printed, produce, accept, jump, reset, restart, get|got|with the same, to|from the old, early|late $, is|are ~ off !until|on|today|next
`);

/** Reports a finding or an external change. Either may require work. */
export const FINDING_PHRASES = createPhraseMatcher(`
  say|said, report|reported, notice|noticed, found, spotted, saw, discovered, mentioned, flagged, seem, think,
  changed|changes|changing, moves|moving to, switched|switching, started, removed, renamed, upgraded, pointing|pointed
`);

/** A question that indicates a gap or a defect. */
export const GAP_QUESTION_PHRASES = createPhraseMatcher(`
  ^ why, how come, what happens|if, how do|should|will|would|are we, do|did|have|are we
`);

/** States that the change is small, or names a kind of edit that always is. */
export const SMALL_EDIT_PHRASES = createPhraseMatcher(`
  one liner, quick fix|one|win|task|thing|tweak|change, ^ quick|quickie|tiny|minor|small $, trivial,
  nit|nitpick, tiny|small|minor|easy|little fix|thing|change|tweak|one, min|minute fix|job|task|change,
  typo, misspel*, spelling|spelled|spelt, grammar, wording, reword, capitali*, punctuation, lowercase,
  uppercase, whitespace, indentation, trailing comma|space|newline, ^ s * *, button|label|title|heading|comment says|reads,
  still says, rename|renaming, bump, ^ pin, unused, dead code|link, broken link, commented out, leftover,
  left over, stray, console.log, debug|print log*|print*|statement|output|line, comment above|about|explaining, add a comment,
  lint*, eslint, prettier, fmt, gofmt, clippy, gitignore, editorconfig, env.example, lockfile,
  readme*, changelog*, contributing*, licence|license file|header|year, copyright, docstring, runbook,
  help text, favicon, alt text
`);

/** Appearance and cleanup. Such work is small unless stated otherwise. */
export const COSMETIC_PHRASES = createPhraseMatcher(`
  #px|##px, colour|color, bright*, darker|lighter, bold, padding, margin, spacing, font, logo, icon, label,
  heading, page|window title, footer, decimals, semicolon, newline, error message, log level, default ~ #*, tooltip, placeholder, a bit, slightly, spaces, version string|number, imports, alphabeti*
`);

/** Imperatives that are maintenance unless they concern the slice's own tasks. */
export const MAINTENANCE_PHRASES = createPhraseMatcher(`
  upgrade, update, remove, delete, get rid of, tidy, clean up, cleanup, regenerate, turn on|off, disable,
  enable, renew, rotate, revert, correct, document, docs, lower, tweak, squash, set it to,
  set|change|increase|decrease|raise|reduce ~ to #|##|###|####
`);

/** Too large for a quick task. */
export const LARGE_SCOPE_PHRASES = createPhraseMatcher(`
  rewrit*, redesign*, overhaul*, rearchitect*, migrate, whole, entire, from scratch, everywhere
`);
