import { openRepo } from "../git/repo.ts";
import { uninstallGitGsd } from "../install/setup.ts";
import type { CommandContext, JsonOption } from "../terminal/context.ts";
import { formatInstallActions } from "../terminal/views/setup.ts";

export function runUninstall(context: CommandContext, options: JsonOption): void {
  const { out } = context;
  const files = uninstallGitGsd(openRepo(context));
  if (options.json) return out.printJson({ files });
  if (files.length === 0) return out.print("Nothing of git-gsd is installed here.");
  out.print(["Uninstalled git-gsd:", ...formatInstallActions(files)].join("\n"));
  out.print("The ledger stays: `git log gsd/ledger` reads it.");
}
