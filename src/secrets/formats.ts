import { isStrictProfile, type Finding, type ScanProfile } from "./finding.ts";
import { hasOpaqueRun } from "./prefilter.ts";
import { isRandomValue } from "./randomness.ts";
import { isPlaceholder, isSampleToken } from "./values.ts";

/** The start of each provider's tokens. A match is extended to the end of the token. */
const FORMATS: Record<string, RegExp> = {
  anthropic: /sk-ant-[\w-]{20}/,
  openrouter: /sk-or-[\w-]{20}/,
  openai: /sk-[\w-]{20}/,
  xai: /xai-[a-zA-Z\d]{20}/,
  groq: /gsk_[a-zA-Z\d]{20}/,
  huggingface: /hf_[a-zA-Z\d]{30}/,
  github: /gh[pousr]_\w{20}|github_pat_\w{20}/,
  gitlab: /(?:gl(?:pat|dt|rt|ptt|cbt|oas|ft|agent|soat)-|GR1348941)[\w-]{20}/,
  slack: /(?:xox[a-z](?:\.xox[a-z])?|xapp)-\d[\w-]{10}/,
  stripe: /[sr]k_(?:live|test)_\w{16}|whsec_[\w+/]{20}/,
  aws: /(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}\b/,
  google: /AIza[\w-]{30}|ya29\.[\w.-]{20}|GOCSPX-[\w-]{20}|1\/\/0[\w-]{30}/,
  azure: /[\w~.-]{3}\dQ~[\w~.-]{30}/,
  npm: /npm_[a-zA-Z\d]{30}/,
  pypi: /pypi-[\w-]{40}/,
  rubygems: /rubygems_[\da-f]{40}/,
  docker: /dckr_[op]at_[\w-]{20}/,
  sendgrid: /SG\.[\w-]{16,40}\.[\w-]{16}/,
  mailchimp: /[\da-f]{32}-us\d/,
  mailgun: /key-[\da-f]{32}\b|[\da-f]{32}-[\da-f]{8}-[\da-f]{8}\b/,
  twilio: /SK[\da-f]{32}/,
  shopify: /shp(?:at|ca|pa|ss)_[a-zA-Z\d]{32}/,
  square: /sq0(?:atp|csp)-[\w-]{20}/,
  digitalocean: /do[opr]_v1_[\da-f]{40}/,
  databricks: /dapi[\da-f]{32}/,
  vault: /hv[sbr]\.[\w-]{20}/,
  terraform: /[a-zA-Z\d]{14}\.atlasv1\.[\w-]{20}/,
  doppler: /dp\.(?:pt|st|sa|ct)\.[\w.-]{30}/,
  grafana: /gl(?:c|sa)_[\w+/]{30}/,
  sentry: /sntry[su]_[\w+/]{30}/,
  newrelic: /NR(?:AK|AA|II|IQ)-[\w-]{25}/,
  postman: /PMAK-[\da-f]{24}/,
  atlassian: /AT[AC]TT3[\w-]{30}/,
  airtable: /pat[a-zA-Z\d]{14}\.[\da-f]{40}/,
  heroku: /HRKU-[\w-]{30}/,
  wakatime: /waka_[\da-f-]{36}/,
  k3s: /K10[\da-f]{64}::\w{1,20}:/,
  axiom: /xa[ap]t-[\da-f-]{36}/,
  resend: /re_[a-zA-Z\d]{8}_[a-zA-Z\d]{20}/,
  asana: /[12]\/\d{10,20}(?:\/\d{10,20})?:[\da-f]{32}/,
  linear: /lin_(?:api|oauth)_\w{30}/,
  notion: /ntn_\w{30}/,
  figma: /figd_[\w-]{30}/,
  vercel: /vc[piark]_[a-zA-Z\d]{20}/,
  cloudflare: /cf(?:k|ut|at)_[a-zA-Z\d]{40}/,
  tailscale: /tskey-[\w-]{20}/,
  "1password": /ops_ey[\w+/]{40}|A3-[A-Z\d]{6}-[A-Z\d-]{28}/,
  telegram: /(?:bot)?\d{8,11}:AA[\w-]{30}/,
  discord: /[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27}/,
  "private-key":
    /AGE-SECRET-KEY-1[A-Z\d]{50}|LS0tLS1CRUdJTi[a-zA-Z\d]{0,20}(?:UFJJVkFURS|BSSVZBVEUg|QUklWQVRF)/,
  jwt: /eyJ[\w-]{10,2000}\.[\w-]{2,9000}\.[\w-]{10}/,
};

const KINDS = Object.keys(FORMATS);
const ANY_FORMAT_PATTERN = new RegExp(
  `(?:(?<![\\w+-])|(?<=\\\\[nt]|%\\w\\w))(?:${Object.values(FORMATS)
    .map(({ source }) => `(${source})`)
    .join("|")})`,
  "g",
);
const TOKEN_REST_PATTERN = /(?:[\w+-]|[.~/=](?=[\w+-]{8}|[\w-]*[A-Z\d])|\/(?=\/))*=*/y;

/** Finds tokens whose format identifies their provider. */
export function* findKnownFormats(text: string, profile: ScanProfile): Generator<Finding> {
  const pattern = new RegExp(ANY_FORMAT_PATTERN);
  for (let match; (match = pattern.exec(text));) {
    TOKEN_REST_PATTERN.lastIndex = pattern.lastIndex;
    const end = pattern.lastIndex + (TOKEN_REST_PATTERN.exec(text)?.[0].length ?? 0);
    pattern.lastIndex = end;
    const token = text.slice(match.index, end);
    const sample = token.slice(0, 200);
    if (!hasOpaqueRun(token) || (token.length < 80 && isPlaceholder(token))) continue;
    if (
      !isRandomValue(sample) &&
      !/^A[A-Z\d]{19}$|(?<![a-z\d])(?=[a-z]*\d)[a-z\d]{20}/i.test(sample)
    )
      continue;
    if (isStrictProfile(profile) && isSampleToken(sample) && !token.startsWith("pypi")) continue;
    const kind = KINDS[match.slice(1).findIndex(Boolean)] ?? "credential";
    yield { kind, start: match.index, end };
  }
}
