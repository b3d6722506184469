import { createWordSet } from "./phrases.ts";

const AUXILIARIES = createWordSet(`
  is are was were am has have had does did will would can could should must may might
`);

const COMMON_FINITE_VERBS = createWordSet(`
  gets got goes went takes took runs ran uses says said seems looks feels comes came lives works
  happens starts ends keeps needs shows returns gives makes made stays belongs means costs
`);

const ARTICLES = createWordSet(`the a an`);

const DETERMINERS = createWordSet(
  `the a an all every each our my some any this these those its their`,
);

const SUBORDINATORS = createWordSet(`
  that which who when whenever if whether where why how what while until once before after since as unless sure
`);

const DISCOURSE_MARKERS = createWordSet(`
  and but so also then just now ok okay oh hey hmm well actually first quickly really definitely probably
  always otherwise please maybe eventually
`);

const OTHER_FUNCTION_WORDS = createWordSet(`
  i we you he she it they me us them there here one ones someone something thing things stuff your his her
  of to in on at by for from with without into onto over under about across around between through per via
  during against behind like than up down out off or nor because though although however except not no be
  been being do done get go let very too much more most such only even still again both either ever lol etc
  yes yeah honestly anyway sometimes often today yesterday currently apparently half almost _
`);

const ACTION_VERBS = createWordSet(`
  accept add adjust alert align allow animate announce apply archive ask assert attach audit automate
  avoid backfill batch
  benchmark block bring build bump cache call cap catch center centre change check clamp clarify clean
  clear close collapse collect combine
  compress compute configure confirm consider consolidate convert copy correct cover
  create cut debounce debug decide decouple dedupe deduplicate default define delete deploy deprecate design
  detect disable disallow display document double downgrade draft drop emit enable encrypt enforce ensure
  escape evaluate exclude expand explain explore export expose extend extract fetch figure filter find finish fix
  flag format gate generate get give guard handle harden hash hide highlight hook implement import improve
  include increase index inline install instrument integrate introduce investigate keep let limit load
  localise localize lock log look lower make mark mask measure mention merge migrate mock monitor move
  normalise normalize notify offer optimise optimize paginate parallelise parallelize parse partition pass
  patch persist pin polish port preload preserve prevent print profile protect provide prune publish pick pull purge push
  put raise rebuild reconnect record redact redirect redo reduce refactor refresh regenerate reject remove rename
  renew reorder repair replace report require render rerun research reset resize respect
  restore restrict resume retry
  return reuse revert review revisit rewrite rotate round run sanitise sanitize save send separate set ship
  shorten show shrink simplify skip sort speed split stop store stream strip support surface swap switch
  sync teach tell test think throttle tidy tighten track translate trim truncate try tune turn tweak unify
  update upgrade upload use validate verify warn wire wrap write
`);

export const isFunctionWord = (word: string): boolean =>
  [AUXILIARIES, DETERMINERS, SUBORDINATORS, DISCOURSE_MARKERS, OTHER_FUNCTION_WORDS].some((set) =>
    set.has(word),
  );

const isInflected = (word: string): boolean => /[^s]s$|ed$/.test(word) && !isFunctionWord(word);

/**
 * Returns true if the main clause has a finite verb, which distinguishes a statement from a noun
 * phrase.
 */
export function hasFiniteVerb(words: string[]): boolean {
  const mainClauseEnd = words.findIndex((word, index) => index > 0 && SUBORDINATORS.has(word));
  const mainClauseWords = words.slice(1, mainClauseEnd < 0 ? undefined : mainClauseEnd);
  return mainClauseWords.some(
    (word, index) =>
      AUXILIARIES.has(word) ||
      COMMON_FINITE_VERBS.has(word) ||
      (isInflected(word) && ARTICLES.has(mainClauseWords[index + 1] ?? "")),
  );
}

/** Returns true if `words` only name something, like a list item. */
export const isNounPhrase = (words: string[]): boolean =>
  !hasFiniteVerb(words) && !words.slice(0, -1).some(isInflected);

/**
 * Returns the verb if `clause` is an imperative: "log the retries" is one; "log rotation is
 * nightly" is not.
 */
export function findImperativeVerb(clause: string[]): string | undefined {
  const words = clause.slice(
    Math.max(
      0,
      clause.findIndex((word) => !DISCOURSE_MARKERS.has(word)),
    ),
  );
  const [verb = "", nextWord = ""] = words;
  if (verb === "do" && (nextWord === "not" || DETERMINERS.has(nextWord) || nextWord === "it"))
    return verb;
  if (["let us", "ask him", "ask her"].includes(`${verb} ${nextWord}`)) return undefined;
  const hasObject = DETERMINERS.has(nextWord) || nextWord === "it" || nextWord === "them";
  if (ACTION_VERBS.has(verb)) {
    return hasObject || (nextWord && !hasFiniteVerb(words)) ? verb : undefined;
  }
  const isPossibleVerb = /^[a-z]{3,}$/.test(verb) && !/(ed|ing|[^s]s|ly)$/.test(verb);
  const isBaseForm = isPossibleVerb && !isFunctionWord(verb) && !COMMON_FINITE_VERBS.has(verb);
  return isBaseForm && hasObject && !hasFiniteVerb(words) ? verb : undefined;
}

export const hasQuestionPrefix = ([first = "", second = ""]: string[]): boolean =>
  first === "why" || (AUXILIARIES.has(first) && (second === "we" || second === "there"));

const NEGATORS = createWordSet("not no never nothing nobody without hardly than instead stop");
const NEGATION_WINDOW_SIZE = 6;

/**
 * Returns true if a negation near the end of `precedingWords` applies to the phrase that follows.
 */
export const hasTrailingNegation = (precedingWords: string[]): boolean =>
  precedingWords.slice(-NEGATION_WINDOW_SIZE).some((word) => NEGATORS.has(word));
