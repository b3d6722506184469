// The triggers of all detectors. Each detector tests one of these before it reports a finding, so
// `hasSecretCandidate` is true of every text that has one. This file is on capture's hot path.

import { isRandomValue } from "./randomness.ts";

/** The stems of names whose value can be a plain word. Others need a random value, a digit or a symbol. */
const PASSWORD_STEMS =
  "pass|pw|psk|mnemonic|phrase|senha|(?<=(?:recovery|backup|access|door|pin|unlock).?)code";

/** A substring of every name that can introduce a secret. */
export const NAME_STEMS = `${PASSWORD_STEMS}|secret|token|key|auth(?!or\\b)|cred|bearer|cookie|sig\\b|signature|sessionid|sessid|sid\\b|salt|pepper|jwt|dsn|licen|pat\\b|pin\\b|login|appid`;

/** A substring of every command that takes a secret as an argument. */
export const COMMAND_STEMS =
  "mysql|maria|mongo|redis|sql(?:cmd|plus|ldr)|thin:|mosquitto|ldap|zip|7z|curl|wget|smb|openssl|rabbitmq|sudo|log(?:ged)? ?in|sign ?in|private-lines|identified|basic|net user|securestring|getconnection|contraseña|密码|パスワード|пароль|[-/]p[ :]|p/w|http\\w? -a|wifi|nuget|codecov| p: |account";

const TRIGGER_PATTERN = new RegExp(`${NAME_STEMS}|${COMMAND_STEMS}|@(?<=:\\S{0,201}@)`, "i");
const PASSWORD_TRIGGER_PATTERN = new RegExp(PASSWORD_STEMS, "i");
const PROSE_WORD_PATTERN = /^([A-Z]?[a-z]+(?:'[a-z]{1,2})?|[A-Z]{1,5}s?)[,.?]?$/;
const LONG_RUN_PATTERN = /[\w+/.~-]{16,4096}/g;
const HASH_OR_UUID_PATTERN = /^[\da-f]{4}[\da-f-]*\.?$/;
const LONG_SEGMENT_PATTERN = /[a-z\d]{6,}/gi;
const WORDS_PATTERN = /^(?:[A-Z]{1,15}|[A-Z]?[a-z]{1,15}(?:[A-Z][a-z]{2,15})*)\d{0,4}$/;

/** Returns true if `text` has a long run of characters other than words, a hash or a UUID. */
export const hasOpaqueRun = (text: string): boolean =>
  (text.match(LONG_RUN_PATTERN) ?? []).some(
    (run) =>
      !HASH_OR_UUID_PATTERN.test(run) &&
      run.match(LONG_SEGMENT_PATTERN)?.some((segment) => !WORDS_PATTERN.test(segment)),
  );

/** Returns true if `text` has only words that are not random, and the punctuation of a sentence. */
const isPlainProse = (text: string): boolean =>
  text.split(" ").every((token) => {
    const word = PROSE_WORD_PATTERN.exec(token)?.[1];
    return word !== undefined && !isRandomValue(word) && !isRandomValue(token);
  });

export const hasSecretCandidate = (text: string): boolean =>
  (TRIGGER_PATTERN.test(text) && (PASSWORD_TRIGGER_PATTERN.test(text) || !isPlainProse(text))) ||
  hasOpaqueRun(text);
