import { createPhraseMatcher } from "../phrases.ts";

/** States that no action is needed. */
export const NO_ACTION_PHRASES = createPhraseMatcher(`
  no action|change|work|fix [is] needed|required|necessary, ^ no action $, nothing to do|fix|change,
  nothing needs doing|changing|fixing, nothing actionable, not actionable, no need to do|change|fix anything,
  not a|an bug|task|request|todo $, not an action item, false alarm, informational, by design, on purpose $,
  work as intended|designed, that|this|which|it is expected|normal|intended|intentional|deliberate
`);

/** Introduces reference information. */
export const REFERENCE_PHRASES = createPhraseMatcher(`
  til, today i learn*, ^ learned|learnt [today] that, fun fact, trivia, good to know, for the record, for posterity,
  for [future] reference, for|as context|background, worth knowing|noting|remembering,
  ^ context|background|inspiration|reference|decision|decided|tip|history|learning $, lesson learned,
  in case anyone|you|someone ~ wonder*, so it is written down
`);

/** Openers that can precede either a bug report or a fact. */
export const OPENER_PHRASES = createPhraseMatcher(`
  fyi, for your information, fwiw, for what it is worth, btw, by the way, jsyk, heads up, psa, nb,
  so you|everyone|we [all] know, note [to] [self] $, ^ note, side note, just a note [that], noting [that], turns out, apparently,
  remember|aware that|the, remember $, keep|bear in mind, ^ reminder|observation|info|update|status $,
  interesting|interestingly $
`);

/** Reports a positive outcome or a final decision. */
export const POSITIVE_OUTCOME_PHRASES = createPhraseMatcher(`
  went|work|worked|working|run|ran|look|looked|feel|sound|is|are|was|were [all|really|just|very|pretty|surprisingly] well|fine|great|good|nicely|smoothly|ok|okay|solid|right|positive|perfect*|lovely|clean,
  love|loved, liked|likes, i|to|they like, ^ nice|neat|handy|great|cool|fine $, happy, pleased, impressed, enjoyed, praised, thanks, thank you, kudos, congrats,
  well done, nice|good|great work|job|call|catch|talk|article|read|post|thread, all green|good|passing,
  is|are [now] live|green|passing|done|merged $, signed off, approved, as expected, within budget,
  ^ confirmed|verified|checked that, that is why, already handles|does|has|supports|covers, deliberate*, intentional*,
  on purpose, we|they|team [have] agreed|decided|chose|picked|settled, we went with, ^ decided
`);

export const CALENDAR_PHRASES = createPhraseMatcher(`
  monday, tuesday, wednesday, thursday, friday, saturday, sunday, weekday, weekend, noon, midnight,
  january, february, march, april, june, july, august, september, october, november, december,
  jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec #|##, weekly, monthly, quarterly,
  a|per|each|every|next week|month|year|night|morning, working|business day, at|around ## ##, on the #th|##th|#st|#nd|#rd
`);

/** People and workplace topics, unrelated to the product. */
export const WORKPLACE_PHRASES = createPhraseMatcher(`
  holiday, vacation, pto, ooo, on leave, i am out|off, i will be out|off, is out|off until, away, travelling|traveling,
  office, desk, fridge, wifi, lunch, coffee, birthday, meeting, standup, retro, offsite, conference,
  team, colleague, owner, manager, contact, designer, artist, intern, contractor, accountant, hire|hired, joining,
  qa, legal, finance, fiscal, marketing, ceo, cto, pm, dr, on call, contract, policy, budget, sla,
  wiki, slack, notion, confluence, figma, shared drive, vault, 1password, newsletter, podcast, blog
`);

/** Environments, platforms and dependencies. */
export const INFRASTRUCTURE_PHRASES = createPhraseMatcher(`
  staging, sandbox, ci, vpn, laptop, box, runner, simulator, benchmark, fixtures, coverage, traffic,
  releases, deploys, account, vendor, upstream, library, legacy, previous, prototype, repo, docs,
  documentation, lts, free tier, macos, ios, android, linux, windows, safari, chrome, firefox, apple,
  google, aws, azure, docker, kubernetes, git, github, postgres*, sqlite, mysql, redis, bigquery,
  node, npm, pnpm, typescript, python, rust, java, django, rails, react, godot, unity, stripe, twilio, mapbox
`);

/** States a long-lived fact. */
export const STATIC_FACT_PHRASES = createPhraseMatcher(`
  live in|on|at|under, belong to, owns, come|came|dates from, wrote, mostly, most of, stands for, prefer, knows, call ~ _|these|them|it,
  is|are|was|were kept|located|hosted|listed|documented|generated|owned|maintained|managed|based|called|named,
  is|are [rate] scheduled|booked|planned|run|versioned|described|limited|capped, is|are at *,
  is|are at|in|on|under the|our|_|slack|notion|confluence|utc, originally, usually, typically, normally
`);

/** Wording common to facts and neutral bug reports: "the limit is 60", "the timeout is 0". */
export const NEUTRAL_STATEMENT_PHRASES = createPhraseMatcher(`
  is|are roughly|about|around|from|by|the|a|an|our|#*, is|are *ed from|in, we|they use, ^ i|we *ed, by default,
  about #*, has|have|uses|runs|allows|supports|bills|costs|retries ~ #*|up|by
`);

/**
 * Product components and users. A statement about them may be a bug report, even in neutral
 * wording.
 */
export const PRODUCT_PHRASES = createPhraseMatcher(`
  app, button, page, screen, form, field, modal, dialog, menu, link, endpoint, api, webhook, query|queries,
  cache, session, login, logout, signup, sign up|in, search, export*, import, upload*, email, notification,
  total, price, result, report, list, numbers, count, data, record, row, date, job, prod, production,
  user, customer, you|i can|get|see|click|tap, click*, show, return, display, send, charged|charges,
  get *ed, we !have|had|use|went|agreed|decided|chose|picked|settled|are,
  our !team|fiscal|busiest|office|contact|sla|traffic
`);
