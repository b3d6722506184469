// Prints the recall and the false positives of each named sample set.
// Usage: node test/secrets/score.ts tuning second
import { maskSecrets } from "../../src/secrets/mask.ts";
import { createExpander, hasLeak, readTemplates } from "./templates.ts";

const SEED_COUNT = 20;

/** Returns the number of cases of each class, and the templates that failed with their counts. */
export async function scoreSet(name: string) {
  const totals = { secret: { cases: 0, errors: 0 }, harmless: { cases: 0, errors: 0 } };
  const failures = new Map<string, { count: number; output: string }>();
  for (let seed = 1; seed <= SEED_COUNT; seed++) {
    const expandTemplate = createExpander(seed);
    for (const template of readTemplates(name)) {
      const sample = expandTemplate(template);
      const { text } = await maskSecrets(sample.text);
      const isSecret = sample.secrets.length > 0;
      const total = isSecret ? totals.secret : totals.harmless;
      total.cases++;
      if (isSecret ? !hasLeak(sample, text) : text === sample.text) continue;
      total.errors++;
      failures.set(template, { count: (failures.get(template)?.count ?? 0) + 1, output: text });
    }
  }
  return { ...totals, failures };
}

if (import.meta.main) {
  for (const name of process.argv.slice(2)) {
    const { secret, harmless, failures } = await scoreSet(name);
    for (const [template, { count, output }] of failures) {
      console.log(`${count}/${SEED_COUNT} ${template}\n      ${JSON.stringify(output)}`);
    }
    console.log(
      `${name}: ${secret.errors} of ${secret.cases} secrets leaked, ${harmless.errors} of ${harmless.cases} other texts changed`,
    );
  }
}
