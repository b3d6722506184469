import type { Repo } from "../../git/repo.ts";
import { Ledger } from "../../ledger/ledger.ts";
import { drainSpool, listSpoolSources } from "../../spool/index.ts";
import { readSpooledEntries } from "../../spool/spooled-entries.ts";
import { formatCount } from "../../system/text.ts";
import { RUN_FIX_HINT, type Finding } from "../finding.ts";

/** Reports spooled entries that are not in the ledger, and spooled files that cannot be stored. */
export function findSpooledEntries(repo: Repo): Finding[] {
  const sources = listSpoolSources(repo);
  if (sources.length === 0) return [];
  const { entries, warnings } = readSpooledEntries(new Ledger(repo), sources);
  const findings = warnings.map((message): Finding => {
    const remedy = "capture its text again if you need it, then delete the file";
    return { code: "ignored-spool-file", message, remedy, isWarning: true };
  });
  if (entries.length > 0) {
    findings.push({
      code: "spooled-entries",
      message: `${formatCount(entries.length, "entry is", "entries are")} spooled, and not in the ledger yet`,
      remedy: `${RUN_FIX_HINT} outside the sandbox`,
      isWarning: true,
      repair: () => drainSpool(new Ledger(repo)),
    });
  }
  return findings;
}
