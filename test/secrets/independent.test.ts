import { expect } from "chai";
import { maskSecrets } from "../../src/secrets/mask.ts";
import * as setA from "./independent/set-a.ts";
import * as setB from "./independent/set-b.ts";

const SEEDS = Array.from({ length: 20 }, (_, index) => index + 1);
const LEAK_LENGTH = 6;

/** Returns true if `maskedText` holds `LEAK_LENGTH` consecutive characters that only `secret` had. */
function hasLeak({ text, secret }, maskedText) {
  const context = text.replace(secret, " ");
  const length = Math.min(LEAK_LENGTH, secret.length);
  return Array.from({ length: secret.length - length + 1 }, (_, start) =>
    secret.slice(start, start + length),
  ).some((part) => maskedText.includes(part) && !context.includes(part));
}

describe("maskSecrets on the independent sets", () => {
  const samples = SEEDS.flatMap((seed) => [setA.createSamples(seed), setB.createSamples(seed)]);

  it("masks at least 99.5% of the secrets", async () => {
    const secrets = samples.flatMap((sample) => sample.secrets);
    const leakedNames = [];
    for (const sample of secrets)
      if (hasLeak(sample, (await maskSecrets(sample.text)).text)) leakedNames.push(sample.name);
    expect(leakedNames.length / secrets.length, leakedNames.join(", ")).to.be.below(0.005);
  });

  it("changes no other text", async () => {
    for (const { text } of samples.flatMap((sample) => sample.others))
      expect((await maskSecrets(text)).text).to.equal(text);
  });
});
