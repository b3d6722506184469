import type { Finding } from "./finding.ts";
import { findSecrets } from "./mask.ts";
import type { ProfileName } from "./scan.ts";

const CREDENTIALS_PATH_PATTERN =
  /(?:^|\/)(?:\.env(?:rc|[.-][\w.-]+)?|[\w.-]+\.env|\.dev\.vars|\.(?:npmrc|pypirc|s3cfg|git-credentials|my\.cnf|dockercfg|vault[-_]\w+)|[._]netrc|\.?pgpass(?:\.conf)?|\.?(?:credentials|secrets?)(?:\.(?:json|ya?ml|toml|ini|properties|txt))?|[\w.-]*\.(?:key|token|secret)|\.?(?:token|password|api[-_]?key)(?:\.txt)?|[\w-]+[-_](?:token|password|secret|key)\.txt|secrets\/[\w-]+|\.docker\/config\.json)$/i;
const SOURCE_PATH_PATTERN =
  /\.(?:[cm]?[jt]sx?|vue|svelte|astro|py[iw]?|rb|go|rs|java|kts?|scala|groovy|swift|mm?|[ch](?:pp|xx)?|cc|cs|fs|php|dart|exs?|erl|hs|lua|p[lm]|r|jl|zig|clj|tf|proto|graphql|prisma|s?css|map)$/i;
const SAMPLE_PATH_PATTERN =
  /(?:^|[/._-])(?:tests?|specs?|e2e|fixtures?|mocks?|testdata|examples?|samples?|templates?|tmpl|dist|stories|seeds?|locales?|i18n|min|lock)(?:$|[/._-])/i;
const TEMPLATE_NAME_PATTERN =
  /[._-](?:example|sample|template|tmpl|tpl|dist|defaults?|schema|test|ci)(?:\.\w+)?$/i;

/** Formats in which only its position marks the secret, which is group 1. */
const POSITIONAL_FORMATS: [path: RegExp, secret: RegExp][] = [
  [/pgpass(?:\.conf)?$/, /^(?!#)(?:(?:\\.|[^\\:\n]){0,255}:){4}(.{1,255})/dgm],
  [/netrc$/, /(?<!\S)password\s{1,99}([^\s$<]\S{0,255})/dg],
  // A file that holds nothing but the value.
  [/(?:key|token|secret|pass|password)(?:\.txt)?$/i, /^([^\s=$<#]{6,4096}={0,2})\s{0,9}$/dg],
];

function selectProfile(path: string): ProfileName {
  const isSample = SAMPLE_PATH_PATTERN.test(path) || /[a-z]Tests?\.\w+$/.test(path);
  if (SOURCE_PATH_PATTERN.test(path)) return isSample ? "sampleSource" : "source";
  if (CREDENTIALS_PATH_PATTERN.test(path) && !TEMPLATE_NAME_PATTERN.test(path))
    return "credentials";
  if (isSample) return "sampleText";
  return path.endsWith(".md") ? "document" : "text";
}

const findPositionalSecrets = (path: string, content: string): Finding[] =>
  POSITIONAL_FORMATS.filter(([pathPattern]) => pathPattern.test(path)).flatMap(([, pattern]) =>
    Array.from(content.matchAll(pattern), ({ indices }) => {
      const [start, end] = indices?.[1] ?? [0, 0];
      return { kind: "password", start, end };
    }),
  );

/**
 * Returns the secrets in `content`, one for each line that holds a secret or a part of one. `line`
 * starts at 1. `path` is relative to the worktree, and selects how strict the rules are.
 */
export async function findSecretsInFile(
  path: string,
  content: string,
): Promise<{ kind: string; line: number }[]> {
  const profileName = selectProfile(path);
  const findings = (await findSecrets(content, profileName))
    .concat(profileName === "credentials" ? findPositionalSecrets(path, content) : [])
    .sort((left, right) => left.start - right.start);

  const kindsByLine = new Map<number, string>();
  let [line, offset] = [1, 0];
  for (const { kind, start, end } of findings) {
    for (; offset < end; offset++) {
      if (offset >= start && !kindsByLine.has(line)) kindsByLine.set(line, kind);
      if (content[offset] === "\n") line++;
    }
  }
  return Array.from(kindsByLine, ([line, kind]) => ({ kind, line }));
}
