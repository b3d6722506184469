import type { Finding } from "../../install/finding.ts";
import type { InstallAction } from "../../install/managed-files/managed-file.ts";

export const formatInstallActions = (actions: InstallAction[]): string[] =>
  actions.map(({ action, path }) => `  ${action.padEnd(8)}  ${path}`);

const getFindingLevel = ({ isWarning }: Finding): "warning" | "error" =>
  isWarning ? "warning" : "error";

export const formatFinding = (finding: Finding, level = getFindingLevel(finding)): string[] => [
  `${level}: ${finding.message}`,
  `hint: ${finding.remedy}`,
  ...(finding.details ?? []).map((line) => `  ${line}`),
];

export const serializeFinding = (finding: Finding): object => ({
  code: finding.code,
  level: getFindingLevel(finding),
  message: finding.message,
  remedy: finding.remedy,
  details: finding.details,
  fixable: finding.repair !== undefined,
});
