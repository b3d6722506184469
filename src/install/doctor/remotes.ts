import { addLocalConfigValue, listConfigValues } from "../../git/config.ts";
import type { Repo } from "../../git/repo.ts";
import { LEDGER_REF } from "../../ledger/layout.ts";
import { getBooleanSetting } from "../../model/settings.ts";
import { quoteShellWord } from "../../system/text.ts";
import type { Finding } from "../finding.ts";

const NEGATIVE_REFSPEC = "^refs/gsd/*";

/**
 * Reports remotes for which a plain `git push` would publish the ledger, or `git fetch` could
 * overwrite it.
 */
export function findMirrorRemotes(repo: Repo): Finding[] {
  return [...repo.config.keys()].flatMap((key): Finding[] => {
    const [, remote, setting] = /^remote\.(.+)\.(mirror|push|fetch)$/.exec(key) ?? [];
    if (remote === undefined) return [];
    const pushMessage = `a plain \`git push ${remote}\` would publish the ledger`;
    if (setting === "mirror") {
      if (!getBooleanSetting(repo.config, key, false)) return [];
      const remedy = `unless you want that, run \`git config --unset ${quoteShellWord(key)}\``;
      return [
        { code: "mirror-push", message: `${pushMessage}: it is a mirror`, remedy, isWarning: true },
      ];
    }

    const refspecs = listConfigValues(repo, key);
    if (!includesLedgerRef(refspecs, setting === "push" ? 0 : 1)) return [];
    const remedy = `run \`git config --add ${quoteShellWord(key)} ${quoteShellWord(NEGATIVE_REFSPEC)}\``;
    if (setting === "push") {
      return [
        {
          code: "mirror-push",
          message: pushMessage,
          remedy: `unless you want that, ${remedy}`,
          isWarning: true,
        },
      ];
    }
    const message = `\`git fetch ${remote}\` can overwrite the ledger, and with --prune delete it`;
    const repair = (): void => addLocalConfigValue(repo, key, NEGATIVE_REFSPEC);
    return [{ code: "mirror-fetch", message, remedy, repair }];
  });
}

/** `localSideIndex` selects the local side of `source:destination`: 0 for push, 1 for fetch. */
function includesLedgerRef(refspecs: string[], localSideIndex: number): boolean {
  const isExcluded = refspecs.some(
    (refspec) => refspec.startsWith("^") && matchesLedgerRef(refspec.slice(1)),
  );
  return (
    !isExcluded &&
    refspecs.some((refspec) =>
      matchesLedgerRef(refspec.replace(/^\+/, "").split(":")[localSideIndex] ?? ""),
    )
  );
}

function matchesLedgerRef(pattern: string): boolean {
  const [prefix = "", suffix] = pattern.split("*");
  return suffix === undefined
    ? prefix === LEDGER_REF
    : LEDGER_REF.startsWith(prefix) && LEDGER_REF.endsWith(suffix);
}
