import { createPhraseMatcher } from "../phrases.ts";

const PLAN_NOUNS = "plan|approach|design|architecture|strategy|direction|slice|tasks|model|premise";
const INVALID_ADJECTIVES =
  "wrong|flawed|obsolete|invalid|moot|backwards|unworkable|unnecessary|pointless|off";

/** States explicitly that the plan is no longer valid. */
export const REPLAN_PHRASES = createPhraseMatcher(`
  replan*, rethink*|rethought, rescop*, rearchitect*, re plan*|think*|scop*|architect*, pivot|pivoting !table,
  start|starting ~ over|afresh, from scratch, drawing board, step back, reconsider, from here on,
  change of|in plan|direction|course|approach|heart, change|changing course|direction|tack, big|major change,
  new|different|another plan|approach|direction|strategy|design|architecture|requirement, changed our|my|their mind, scrap|scratch that,
  requirement|scope|spec|priorities|plan [has|have|just] changed, now want ~ rather|instead,
  we|client|they are|is|do|does|will not ~ after all, let us ditch|scrap|abandon,
  wrong call|choice|problem|tool|track|abstraction|foundation|thing|${PLAN_NOUNS}, dead end, non starter,
  fundamentally, t##|${PLAN_NOUNS} ~ wrong way, not ~ right call|choice|${PLAN_NOUNS}, reorder things|everything,
  was|is a mistake, was|is a bad idea|call|choice|fit, is a no go,
  building|doing|going ~ backwards|wrong, we|plan|slice|task assumed|assumes, assumption ~ wrong|false|invalid|not,
  ${PLAN_NOUNS}|t## ~ is|are|was [all|just|now|completely] ${INVALID_ADJECTIVES}, ${PLAN_NOUNS}|t## ~ no longer,
  ${PLAN_NOUNS} does|do|will|is|can not [going] [to] hold|work|working|fit|scale|fly|apply,
  ${PLAN_NOUNS} ~ has|have|need|must|should [to] change, remaining tasks|slice|plan|work, rest of the tasks|slice|plan,
  ${PLAN_NOUNS} ~ restructured|reworked|redone|rewritten|reordered|rebuilt|revised|redoing|rewriting,
  reorder|rework|rewrite|redo|restructure|split|revise|scrap|abandon|redesign ~ ${PLAN_NOUNS}|t##,
  changes|reshapes|invalidates|obsoletes|undermines|upends ~ t##|everything|${PLAN_NOUNS},
  drop|cancel|skip|cut|swap t##, t## ~ before|after t##, t## [to|and] t## ~ change*, first and ~ second, t## ~ unnecessary|obsolete|moot
`);

/** Abandons an approach. Indicates a replan if the slice depends on that approach. */
export const ABANDON_PHRASES = createPhraseMatcher(`
  will|is|are|does|can not|never [going] [to] scale|fly|cope|viable|feasible, not ~ cut|cutting it, not do what,
  will|is|are not|never [going] [to] work, will|is|are not [be] enough, !#* is|are out $, can|could not use|keep|rely,
  no longer think|need*|want*|use|using|make, make no sense, no point, pointless, hopeless, is backwards $, overkill, unmanageable,
  ditch*|scrap|scrapping|abandon|abandoning, dropping, ^ drop|forget|kill|cut !to|a|an, give up on,
  throw ~ out|away, rip ~ out, stop using, move|moving away|off, redo|rebuild|rewrite|redesign|rework|restructure,
  are|is not doing|using|building, ^ do not use|build
`);

/** Replaces one approach with another. */
export const REPLACEMENT_PHRASES = createPhraseMatcher(`
  switch|switching|migrate|migrating|port|move|moving [over] from ~ to, ^ switch|migrate ~ to, ^ move|go [over] to, are moving to,
  switch|switching|migrate|migrating [over] to, move|convert [the] all|everything|whole|entire ~ to|into, go|going with,
  use|using|go|going|build|do|store|adopt ~ rather than, replace|replacing|swap|swapping ~ with|for|by,
  instead of, instead $, in favour|favor of
`);

/** Minor details. Changing one is a small edit, never a replan. */
export const DETAIL_PHRASES = createPhraseMatcher(`
  #|##|###|####, red|green|blue|white|black|grey|gray, text, message, name, word, variable, const, tabs, say
`);

export const STOP_PHRASES = createPhraseMatcher(`
  stop, pause, halt, abort, cancel, freeze, wait, hold on|up|it|off, hang on, stand down,
  can|could you|we [please] stop|pause,
  not continue|proceed, not go on, stopp, arrete*, detente, pare, parar, fermati, стоп, остановись,
  停 止, 暂 停, 止 め て, ス ト ッ プ
`);
