import { repairFindings, runDoctorChecks } from "../install/doctor/diagnose.ts";
import { GsdError } from "../system/errors.ts";
import { formatCount } from "../system/text.ts";
import type { CommandContext, JsonOption } from "../terminal/context.ts";
import { formatFinding, serializeFinding } from "../terminal/views/setup.ts";

export async function runDoctor(
  context: CommandContext,
  options: JsonOption & { fix?: boolean },
): Promise<void> {
  const { out } = context;
  const { fixed, findings } = options.fix
    ? await repairFindings(context)
    : { fixed: [], findings: runDoctorChecks(context) };
  if (options.json) {
    out.printJson({
      findings: findings.map(serializeFinding),
      fixed: options.fix && fixed.map(serializeFinding),
    });
  } else {
    for (const { message, outcome } of fixed)
      out.print(`fixed: ${message}${outcome ? ` (${outcome})` : ""}`);
    for (const finding of findings) out.print(formatFinding(finding).join("\n"));
    if (findings.length === 0) out.print("All is well.");
  }

  const errors = findings.filter(({ isWarning }) => !isWarning);
  if (errors.length === 0) return;
  const fixableCount = options.fix ? 0 : errors.filter(({ repair }) => repair).length;
  throw new GsdError({
    code: "unhealthy",
    message: `found ${formatCount(errors.length, "problem")}`,
    hint:
      fixableCount > 0
        ? `run \`git gsd doctor --fix\` to repair ${fixableCount === errors.length ? "everything" : `${fixableCount} of them`}`
        : "follow the hint under each problem",
  });
}
