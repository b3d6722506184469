import { expect } from "chai";
import { findSecretsInFile } from "../../src/secrets/files.ts";
import { createExpander, readTemplates } from "./templates.ts";

const findLines = async (path: string, content: string): Promise<number[]> =>
  (await findSecretsInFile(path, content)).map(({ line }) => line);

describe("findSecretsInFile", () => {
  // Each sample is a path, a space, and the file's content.
  for (const template of readTemplates("files")) {
    it(`${template.includes("«") ? "reports" : "ignores"} ${template}`, async () => {
      const { text, secrets } = createExpander(1)(template);
      const [, path, content] = /^(\S+) ([^]*)/.exec(text);
      const expectedLines = secrets.map(
        (secret) => content.slice(0, content.indexOf(secret)).split("\n").length,
      );
      expect(await findLines(path, content)).to.deep.equal(expectedLines);
    });
  }

  it("reports every line of a private key, with CRLF line endings too", async () => {
    const { text } = createExpander(1)(
      "# key⏎-----BEGIN PRIVATE KEY-----⏎‹b64:64›⏎‹b64:8›⏎-----END PRIVATE KEY-----⏎end⏎",
    );
    const expected = [2, 3, 4, 5].map((line) => ({ kind: "private-key", line }));
    expect(await findSecretsInFile("notes.md", text)).to.deep.equal(expected);
    expect(await findSecretsInFile("id", text.replaceAll("\n", "\r\n"))).to.deep.equal(expected);
  });

  it("scans a data URI of several megabytes", async () => {
    const { text } = createExpander(1)("‹b64:1000›");
    const content = `![](data:image/png;base64,${text.repeat(12_000)})`;
    expect(await findLines("README.md", content)).to.deep.equal([]);
  });

  it("finds a secret after megabytes of other text", async () => {
    const { text } = createExpander(1)(`const apiKey = "‹b62:32›";`);
    const content = "const token = getToken(key);\n".repeat(100_000) + text;
    expect(await findLines("src/app.ts", content)).to.deep.equal([100_001]);
  });
});
