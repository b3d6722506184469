import type { CommandContext, JsonOption } from "../terminal/context.ts";
import { loadPassport, PASSPORT_PREFETCH_PATHS } from "../terminal/load-passport.ts";
import { serializePassport } from "../terminal/views/passport.ts";
import { Workspace } from "../transaction/workspace.ts";

export async function runPassport(
  context: CommandContext,
  { full, json }: JsonOption & { full?: boolean },
): Promise<void> {
  const { out } = context;
  const workspace = new Workspace(context, PASSPORT_PREFETCH_PATHS);
  const { passport, markdown } = await loadPassport(workspace, full);
  for (const warning of passport.warnings) out.warn(warning);
  if (json) out.printJson(serializePassport(passport));
  else out.writeRaw(markdown);
}
