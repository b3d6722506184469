import { expect } from "chai";
import * as fc from "fast-check";
import { maskSecrets } from "../../src/secrets/mask.ts";
import { hasSecretCandidate } from "../../src/secrets/prefilter.ts";
import { scanText } from "../../src/secrets/scan.ts";
import { getPropertyOptions } from "../support/properties.ts";
import { createTempRepo } from "../support/sandbox.ts";
import { scoreSet } from "./score.ts";
import { createExpander, hasLeak, readTemplates } from "./templates.ts";

const SET_NAMES = ["tuning", "second", "third", "fourth", "fifth"];

/** Generates concatenations of substrings of the samples. */
const recombinedTextArbitrary = fc
  .array(
    fc
      .tuple(
        fc.constantFrom(...SET_NAMES.flatMap(readTemplates)),
        fc.integer({ min: 1, max: 1000 }),
        fc.constantFrom(0, 0, 0, 3, 7, 12, 20),
        fc.constantFrom(8, 16, 30, 1000, 1000),
        fc.constantFrom(" ", " ", "\n", ", ", ": ", "=", ""),
      )
      .map(
        ([template, seed, start, length, separator]) =>
          createExpander(seed)(template).text.slice(start, start + length) + separator,
      ),
    { minLength: 1, maxLength: 3 },
  )
  .map((parts) => parts.join(""));

describe("maskSecrets", () => {
  for (const name of SET_NAMES) {
    it(`masks 98% of the secrets in the ${name} set, and keeps 98% of its other texts`, async () => {
      const { secret, harmless, failures } = await scoreSet(name);
      const details = [...failures.keys()].join("\n");
      expect(secret.errors / secret.cases, details).to.be.below(0.02);
      expect(harmless.errors / harmless.cases, details).to.be.below(0.02);
    });
  }

  it("replaces the whole secret and nothing around it", async () => {
    const expandTemplate = createExpander(1);
    for (const template of [
      "use `«xapp-1-A‹B36:10›-‹num:13›-‹hex:64›»`, then restart",
      "(see «acme_live_‹b62:24›»).",
      "postgres://app:«‹b62:4›@‹b62:4›/‹b62:4›»@db:5432/app?user=a@b.io",
      "https://acme.io/items?token=«‹hex:32›»&page=2",
      '{"password": "«‹word› \\" ‹word›»", "port": 5432}',
      "SECRET_KEY_BASE=«‹hex:600›» rails server",
      "before «-----BEGIN PRIVATE KEY----- ‹b64:64› -----END PRIVATE KEY-----» after",
      "«-----BEGIN PRIVATE KEY-----⏎‹b64:64›⏎‹b64:10›==»⏎was pasted in chat",
    ]) {
      const { text } = await maskSecrets(expandTemplate(template).text);
      expect(text).to.equal(template.replace(/«.*»/, "[masked]").replaceAll("⏎", "\n"));
    }
  });

  it("reports each kind once, and prefers the provider's name", async () => {
    const { text } = createExpander(1)("token=ghp_‹b62:36› ghp_‹b62:36› pw: ‹word›42");
    expect((await maskSecrets(text)).kinds).to.deep.equal(["github", "password"]);
  });

  it("finds nothing in its own output", async () => {
    const property = fc.asyncProperty(recombinedTextArbitrary, async (input) => {
      const { text } = await maskSecrets(input);
      expect(await maskSecrets(text)).to.deep.equal({ text, kinds: [] });
    });
    await fc.assert(property, getPropertyOptions(3000));
  });
});

describe("hasSecretCandidate", () => {
  it("is true of every text in which the scanner finds a secret", async () => {
    const property = fc.property(recombinedTextArbitrary, (text) => {
      if (!hasSecretCandidate(text)) expect(scanText(text, "record")).to.deep.equal([]);
    });
    await fc.assert(property, getPropertyOptions(5000));
  });

  it("is true of every sentence of letters alone in which the scanner finds a secret", async () => {
    const sampleWords = SET_NAMES.flatMap(readTemplates)
      .join(" ")
      .match(/[a-z]{2,}/gi);
    const wordArbitrary = fc.oneof(
      fc.constantFrom(...new Set(sampleWords)),
      fc.constantFrom("token", "key", "secret", "Bearer", "Basic", "login", "creds", "password"),
      fc.constantFrom("is", "as", "the", "for", "with"),
      fc.stringMatching(/^[A-Z]?[a-z]{4,24}(?:'s)?[,.?]?$/),
    );
    const property = fc.property(
      fc.array(wordArbitrary, { minLength: 2, maxLength: 6 }),
      (words) => {
        const text = words.join(" ");
        if (!hasSecretCandidate(text)) expect(scanText(text, "record")).to.deep.equal([]);
      },
    );
    await fc.assert(property, getPropertyOptions(10_000));
  });

  it("is false of common captures", () => {
    for (const template of [
      "Rotate the API key monthly, and don't log the authentication token.",
      "the list endpoint needs pagination",
      "move src/components/UserProfile/useProfileSettings.tsx to the design system",
      "revert ‹hex:40›, see CAP-‹hex:8› and row ‹uuid›",
      "see https://github.com/acme/app/pull/1234 for the code",
    ]) {
      expect(hasSecretCandidate(createExpander(1)(template).text), template).to.equal(false);
    }
  });
});

describe("git gsd capture", () => {
  it("stores no part of a secret, and warns", () => {
    const repo = createTempRepo();
    const expandTemplate = createExpander(2);
    for (const template of [
      "use «sk-ant-oat01-‹url:95›» for now",
      "«xapp-1-A‹B36:10›-‹num:13›-‹hex:64›» is for socket mode",
      "aws configure set aws_secret_access_key «‹b64:40›»",
      "the staging key is «‹hex:32›»",
      "try «unlisted_‹b62:32›»",
      "key: -----BEGIN PRIVATE KEY-----⏎«‹b64:64›»⏎-----END PRIVATE KEY-----",
    ]) {
      const sample = expandTemplate(template);
      const { stderr, stdout } = repo.tryGsd("capture", "--json", sample.text);
      expect(stderr).to.include("masked what looks like a secret");
      expect(hasLeak(sample, JSON.parse(stdout).text), template).to.equal(false);
      expect(repo.git("log", "-p", "gsd/ledger")).not.to.include(sample.secrets[0].slice(-12));
    }
  });

  it("stores hashes, ids and sentences about tokens as typed", () => {
    const { text } = createExpander(3)(
      "fix the token refresh in ‹hex:40›; row ‹uuid› has sha512-‹b64:86›== and the password is wrong",
    );
    expect(createTempRepo().runGsdJson("capture", text).text).to.equal(text);
  });
});
