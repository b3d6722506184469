import type { AgentCall } from "./call.ts";

/** Variables that point git at the user's repository or identify the calling agent's session. */
const EXCLUDED_VARIABLE_PATTERN =
  /^(GIT_.*|CLAUDECODE|CLAUDE_(CODE_SESSION_ID|PROJECT_DIR)|(AI_)?AGENT|CODEX_(THREAD_ID|SESSION_ID|VERSION)|GEMINI_(CLI|SESSION_ID|PROJECT_DIR)|OPENCODE(_PID)?|GSD_SESSION|OLDPWD)$/;

export const buildAgentEnv = ({ env, cwd, unit }: AgentCall): NodeJS.ProcessEnv => ({
  ...Object.fromEntries(
    Object.entries(env).filter(([name]) => !EXCLUDED_VARIABLE_PATTERN.test(name)),
  ),
  // OpenCode prefers `PWD` to its actual working directory.
  PWD: cwd,
  GSD_UNIT: unit,
  GSD_HOOKS: "0",
});

/** Replaces each secret of `env` in `text` with `[NAME]`, because error messages can echo a key. */
export const maskEnvSecrets = (text: string, env: NodeJS.ProcessEnv): string =>
  Object.entries(env)
    .filter(([name]) => /(KEY|TOKEN|SECRET|PASSWORD)$/i.test(name))
    .map(([name, value = ""]) => ({ name, secret: value.trim() }))
    .filter(({ secret }) => secret.length >= 6)
    .reduce(
      (maskedText, { name, secret }) => maskedText.replaceAll(secret, () => `[${name}]`),
      text,
    );
