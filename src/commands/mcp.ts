import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { openRepo } from "../git/repo.ts";
import { readRecordPolicy } from "../records/policy.ts";
import { MAX_FIELD_LENGTH } from "../records/validate-field.ts";
import { readPackageVersion } from "../system/package-version.ts";
import type { CommandContext } from "../terminal/context.ts";
import { runList } from "./list.ts";
import { runPassport } from "./passport.ts";
import { runStatus } from "./status.ts";

interface McpReport {
  description: string;
  mimeType?: string;
  /** Prints the report to `context.out`. Must not write to the repository. */
  print(context: CommandContext): void | Promise<void>;
}

const createListReport = (type: string, description: string): McpReport => ({
  description,
  print: (context) => runList(context, { json: true }, [type]),
});

const REPORTS: Record<string, McpReport> = {
  passport: {
    description: "Read this first: overrides, the goal, the next action, blockers and what failed.",
    mimeType: "text/markdown",
    print: (context) => runPassport(context, {}),
  },
  status: {
    description: "The position in the plan, pending entries, and the next unit of work.",
    print: (context) => runStatus(context, { json: true }),
  },
  captures: createListReport("captures", "The captures that are pending triage or execution."),
  overrides: createListReport(
    "overrides",
    "The user's changes of direction that are not in the plan yet.",
  ),
  records: createListReport("records", "The open records of every branch."),
  policy: {
    description: "Which records may be observed and stored.",
    print: (context) =>
      context.out.printJson({
        ...readRecordPolicy(openRepo(context).config),
        maxLength: MAX_FIELD_LENGTH,
      }),
  },
};

const SERVER_INSTRUCTIONS =
  "Read the passport before asking the user for a recap. This server only reads: without a shell you cannot capture, and must not claim to.";

export function runMcp(context: CommandContext): void {
  serveStdio(() => createServer({ ...context, snapshotCache: {} }));
}

function createServer(context: CommandContext): McpServer {
  const version = readPackageVersion(context.packageDir);
  const server = new McpServer({ name: "gsd", version }, { instructions: SERVER_INSTRUCTIONS });
  for (const [name, report] of Object.entries(REPORTS)) {
    const { description, mimeType = "application/json" } = report;
    const uri = `gsd://${name}`;
    server.registerResource(name, uri, { description, mimeType }, async () => ({
      contents: [{ uri, mimeType, text: await collectReportOutput(context, report) }],
    }));
    const annotations = { readOnlyHint: true, openWorldHint: false };
    server.registerTool(name, { description, annotations }, async () => ({
      content: [{ type: "text", text: await collectReportOutput(context, report) }],
    }));
  }
  return server;
}

/** Runs `report` and returns its output as a string, because the protocol uses stdout. */
async function collectReportOutput(context: CommandContext, report: McpReport): Promise<string> {
  let text = "";
  const writeRaw = (chunk: string): void => void (text += chunk);
  const print = (line: string): void => writeRaw(`${line}\n`);
  const printJson = (value: unknown): void => writeRaw(JSON.stringify(value));
  await report.print({ ...context, out: { ...context.out, writeRaw, print, printJson } });
  return text;
}
