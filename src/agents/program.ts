import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ZodMiniType } from "zod/mini";
import { buildShellArgv } from "../system/shell.ts";
import {
  isStartFailure,
  runSupervisedProcess,
  type ProcessResult,
} from "../system/supervised-process.ts";
import { withTempDirectory } from "../system/temp-directory.ts";
import { quoteShellWord } from "../system/text.ts";
import type { AgentCall, AgentFailure, AgentReply } from "./call.ts";
import { buildAgentEnv } from "./environment.ts";
import { classifyAgentFailure } from "./failures.ts";
import { PRESETS } from "./presets.ts";
import type { PresetName, ProgramAgent } from "./settings.ts";

interface Invocation {
  argv: string[];
  env?: Record<string, string>;
  input: string;
}

/** Runs the agent's CLI. The prompt is passed on stdin, never as an argument. */
export const invokeProgramAgent = (
  agent: ProgramAgent,
  call: AgentCall,
  abortSignal: AbortSignal,
): Promise<AgentReply> =>
  withTempDirectory(async (tempDirectory) => {
    const { argv, env, input }: Invocation =
      agent.name === "command"
        ? { argv: buildShellArgv(agent.command), input: call.prompt }
        : buildPresetInvocation(agent, call, tempDirectory);
    const processContext = { cwd: call.cwd, env: { ...buildAgentEnv(call), ...env } };
    const result = await runSupervisedProcess(processContext, argv, input, abortSignal);
    const { stdout, stderr } = result;
    const transcript = `$ ${argv.map(quoteShellWord).join(" ")}\n${stdout}\n${stderr}`;

    const preset = agent.name === "command" ? undefined : PRESETS[agent.name];
    const reportedError = preset && parseLastMatch(preset.failureSchema, `${stdout}\n${stderr}`);
    const rateLimitFailure = abortSignal.aborted && findRateLimitFailure(stderr);
    if (rateLimitFailure) return { transcript, failure: rateLimitFailure };
    if (result.status !== 0 && !abortSignal.aborted)
      return { transcript, failure: createProcessFailure(result, reportedError) };
    return {
      transcript,
      answer: preset ? (parseLastMatch(preset.answerSchema, stdout) ?? "") : stdout,
    };
  });

function buildPresetInvocation(
  agent: { name: PresetName; model?: string },
  call: AgentCall,
  tempDirectory: string,
): Invocation {
  const { commonOptions, optionsByAccess, escapePrompt } = PRESETS[agent.name];
  const { args, env, policy, cannotRead } = optionsByAccess[call.access];
  const argv = [agent.name, ...commonOptions.args, ...args];
  if (agent.model) argv.push(`--model=${agent.model}`);
  if (policy) {
    writeFileSync(join(tempDirectory, policy.name), policy.text);
    argv.push(policy.flag, join(tempDirectory, policy.name));
  }
  const prompt = cannotRead ? appendFilesToPrompt(call) : call.prompt;
  return { argv, env: { ...commonOptions.env, ...env }, input: escapePrompt?.(prompt) ?? prompt };
}

function appendFilesToPrompt({ prompt, files = new Map<string, string>() }: AgentCall): string {
  const sections = Array.from(files, ([path, text]) => {
    const fence = (text.match(/`{3,}/g) ?? []).reduce(
      (longestFence, backtickRun) =>
        backtickRun.length > longestFence.length ? backtickRun : longestFence,
      "``",
    );
    return `## ${path}, as it is now\n\n${fence}\`\n${text}\n${fence}\``;
  });
  return [prompt, ...sections].join("\n\n");
}

function createProcessFailure(result: ProcessResult, reportedError?: string): AgentFailure {
  const { status, signal, stdout, stderr } = result;
  const lines = (stderr.trim() || stdout.trim()).split("\n").slice(-20);
  const errorLine =
    reportedError ?? lines.findLast((line) => /error\b/i.test(line)) ?? lines.at(-1);
  const exitDescription = signal ? `terminated by ${signal}` : `exit status ${status}`;
  const reason = errorLine ? `${exitDescription}: ${errorLine}` : exitDescription;
  return isStartFailure(result) ? { kind: "missing", reason } : classifyAgentFailure(reason);
}

/** Some agents only log a rate limit to `stderr`, and retry until the timeout. */
const findRateLimitFailure = (stderr: string): AgentFailure | undefined =>
  stderr
    .split("\n")
    .slice(-40)
    .map(classifyAgentFailure)
    .findLast(({ kind }) => kind === "rate-limit");

/**
 * Parses the last JSON value in `output` that matches `schema`. A value is on one line, or indented
 * over several.
 */
function parseLastMatch(schema: ZodMiniType<string>, output: string): string | undefined {
  for (const text of (output.match(/^\{(?:\n(?: .*\n)*\}|.*)/gm) ?? []).reverse()) {
    try {
      return schema.parse(JSON.parse(text));
    } catch {
      // Another event type, or a line that is not JSON.
    }
  }
  return undefined;
}
